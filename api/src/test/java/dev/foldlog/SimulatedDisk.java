package dev.foldlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.log.disk.Disk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListSet;
import org.jspecify.annotations.Nullable;

/**
 * Lets the real code write real files, Chronicle's among them, and tracks what of them an fsync has covered. Before and
 * after each step it calls a listener, which may take a picture of that moment.
 */
final class SimulatedDisk extends Disk implements AutoCloseable {
    private record Move(Node from, String name, Node to) {}

    /** Every place in the code that was seen to sync, as {@code FILE:LINE}. */
    final Set<String> syncSites = new ConcurrentSkipListSet<>();

    private final List<Move> unsyncedMoves = new ArrayList<>();

    private final Path root;
    private final int boot;
    private final String skippedSite;
    private final Map<String, Node> nodes = new HashMap<>();

    /** An open file's inode number is not given out again. */
    private final List<FileChannel> pins = new ArrayList<>();

    Runnable onStep = () -> {};
    boolean failNextLogSync;
    boolean hasSkipped;

    /** A directory that cannot be renamed, like one in a lower layer of an overlay. */
    @Nullable
    Path immovable;

    /** Writes a tree out at {@code root}. The fsync at {@code skippedSite} does nothing. */
    SimulatedDisk(Path root, Node tree, int boot, String skippedSite) throws IOException {
        this.root = root;
        this.boot = boot;
        this.skippedSite = skippedSite;
        writeOut(root, tree.copy(new IdentityHashMap<>()), new IdentityHashMap<>());
    }

    synchronized Node picture() {
        try {
            Node tree = observe(root, true);
            // A directory that was deleted was emptied first, and any part of that may have reached the disk.
            Set<Node> gone = new HashSet<>(nodes.values());
            strikeOut(tree, gone);
            gone.forEach(node -> node.entries = new TreeMap<>());
            return tree.copy(new IdentityHashMap<>());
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
        if (from.equals(immovable)) {
            throw new AtomicMoveNotSupportedException(from.toString(), to.toString(), "Invalid cross-device link");
        }
        super.rename(from, to);
        if (!from.getParent().equals(to.getParent())) {
            Move move = new Move(nodeAt(from.getParent()), from.getFileName().toString(), nodeAt(to.getParent()));
            move.from.leaving.add(move.name);
            unsyncedMoves.add(move);
        }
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
        syncSites.add(site);
        onStep.run();
        if (failNextLogSync && site.startsWith("LogWriter")) {
            failNextLogSync = false;
            observe(path, false).syncFailed();
            throw new IOException("Input/output error");
        }
        if (site.equals(skippedSite)) {
            hasSkipped = true;
        } else {
            Node node = observe(path, false);
            node.synced();
            unsyncedMoves.stream().filter(move -> move.to == node).forEach(move -> move.from.leaving.remove(move.name));
            unsyncedMoves.removeIf(move -> move.to == node);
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

    private static void strikeOut(Node tree, Set<Node> from) {
        from.remove(tree);
        tree.entries.values().forEach(child -> strikeOut(child, from));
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
