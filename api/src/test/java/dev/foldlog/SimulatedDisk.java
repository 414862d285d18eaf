package dev.foldlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.disk.Disk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListSet;

/**
 * Lets the real code write real files, Chronicle's among them, and tracks what of them an fsync has covered. Before and
 * after each step it calls a listener, which may take a picture of that moment.
 */
final class SimulatedDisk extends Disk implements AutoCloseable {
    /** Every place in the code that was seen to sync. */
    static final Set<String> SYNC_SITES = new ConcurrentSkipListSet<>();

    private final Path root;
    private final int boot;
    private final String skippedSite;
    private final Map<String, Node> nodes = new HashMap<>();

    /** An open file's inode number is not given out again. */
    private final List<FileChannel> pins = new ArrayList<>();

    Runnable onStep = () -> {};
    boolean failNextLogSync;

    /** Writes a tree out at {@code root}. The fsync at {@code skippedSite} does nothing. */
    SimulatedDisk(Path root, Node tree, int boot, String skippedSite) throws IOException {
        this.root = root;
        this.boot = boot;
        this.skippedSite = skippedSite;
        writeOut(root, tree.copy(new IdentityHashMap<>()), new IdentityHashMap<>());
    }

    synchronized Node picture() {
        try {
            return observe(root, true).copy(new IdentityHashMap<>());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void sync(Path file, AsynchronousFileChannel descriptor) throws IOException {
        flush(file);
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        flush(directory);
    }

    @Override
    public synchronized void rename(Path from, Path to) throws IOException {
        super.rename(from, to);
        nodeAt(to.getParent()).appeared.put(to.getFileName().toString(), nodeAt(to));
        onStep.run();
    }

    @Override
    public String epoch(Path file) {
        return "boot " + boot;
    }

    private synchronized void flush(Path path) throws IOException {
        String site = StackWalker.getInstance()
                .walk(frames -> frames.filter(frame ->
                                !frame.getClassName().matches(".*\\.(SimulatedDisk|Disk|NewFile|SegmentWriter)"))
                        .findFirst()
                        .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                        .orElseThrow());
        SYNC_SITES.add(site);
        onStep.run();
        if (failNextLogSync && site.startsWith("LogWriter")) {
            failNextLogSync = false;
            observe(path, false).syncFailed();
            throw new IOException("Input/output error");
        }
        if (!site.equals(skippedSite)) {
            observe(path, false).synced();
        }
        onStep.run();
    }

    private Node observe(Path path, boolean deep) throws IOException {
        Node node = nodeAt(path);
        if (!node.isDirectory) {
            // Closing a descriptor of the guard would drop the locks on it.
            node.bytes = path.endsWith("guard") ? new byte[0] : Files.readAllBytes(path);
            return node;
        }
        node.entries = new TreeMap<>();
        for (Path child : Disk.list(path)) {
            try {
                node.entries.put(child.getFileName().toString(), deep ? observe(child, true) : nodeAt(child));
            } catch (NoSuchFileException expected) {
                // The append lock is unlinked in the background.
            }
        }
        return node;
    }

    private Node nodeAt(Path path) throws IOException {
        Node known = nodes.get(Disk.identity(path));
        return known != null ? known : register(path, new Node(Files.isDirectory(path)));
    }

    private Node register(Path path, Node node) throws IOException {
        pins.add(FileChannel.open(path));
        nodes.put(Disk.identity(path), node);
        return node;
    }

    private void writeOut(Path path, Node node, Map<Node, Path> written) throws IOException {
        if (node.isDirectory) {
            Files.createDirectory(path);
            for (Map.Entry<String, Node> entry : node.entries.entrySet()) {
                writeOut(path.resolve(entry.getKey()), entry.getValue(), written);
            }
        } else if (written.containsKey(node)) {
            Files.createLink(path, written.get(node));
        } else {
            // A lock names this JVM, which in the story is dead.
            Files.write(
                    path,
                    path.toString().endsWith(".lock")
                            ? new String(node.bytes, UTF_8)
                                    .replaceAll("start=\\d", "start=x")
                                    .getBytes(UTF_8)
                            : node.bytes);
            written.put(node, path);
        }
        register(path, node);
    }

    @Override
    public void close() throws IOException {
        for (FileChannel pin : pins) {
            pin.close();
        }
        Disk.deleteTree(root);
    }
}
