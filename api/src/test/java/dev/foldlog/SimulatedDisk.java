package dev.foldlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.log.disk.AccessTemplate;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.Flush;
import dev.foldlog.internal.log.disk.StoreDirectory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Lets the real code write real files, Chronicle's among them, and tracks which parts of them an fsync has covered. It
 * makes no real fsync.
 *
 * <p>A <em>step</em> is the moment before or after an fsync, or after a rename. At each step the disk calls a listener,
 * which may take a <em>picture</em>: a copy of the whole tree, from which a crash can be simulated later.
 */
final class SimulatedDisk extends Disk implements AutoCloseable {
    private record Rename(Node from, String name, Node to) {}

    /** A skipped fsync is often missed only for this many steps, until another one makes up for it. */
    private static final int STEPS_AT_RISK = 6;

    /** Every place in the code that was seen to sync, as {@link SyncSite} names it. */
    final Set<String> syncSites = new ConcurrentSkipListSet<>();

    private final List<Rename> unsyncedMoves = new ArrayList<>();

    private final Path root;
    private final int boot;
    private final String skippedSite;
    private final Map<String, Node> nodes = new HashMap<>();

    /** Nodes are found by inode number, so each file is held open to keep its number from being given out again. */
    private final List<FileChannel> pins = new ArrayList<>();

    Runnable onStep = () -> {};
    boolean failNextLogSync;
    int syncCount;

    /** How many steps ago the fsync at the skipped site was last left out, or -1 if it has not been. */
    private int stepsSinceSkip = -1;

    /** A directory that cannot be renamed, like one in a lower layer of an overlay. */
    @Nullable
    Path immovable;

    /** Writes a tree out at {@code root}. The fsync at {@code skippedSite} does nothing. */
    SimulatedDisk(Path root, Node tree, int boot, String skippedSite) throws IOException {
        this.root = root;
        this.boot = boot;
        this.skippedSite = skippedSite;
        writeOut(root, tree.copy(new IdentityHashMap<>()), new IdentityHashMap<>());
        renewAccessNote();
    }

    boolean hasSkipped() {
        return stepsSinceSkip >= 0;
    }

    boolean hasJustSkipped() {
        return hasSkipped() && stepsSinceSkip < STEPS_AT_RISK;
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

    synchronized void syncEverything() throws IOException {
        observe(root, true);
        nodes.values().forEach(Node::synced);
        unsyncedMoves.clear();
    }

    @Override
    public void sync(Path file, Flush flush) throws IOException {
        flush(file, flush::covers);
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        flush(directory, page -> true);
    }

    @Override
    public synchronized void rename(Path from, Path to) throws IOException {
        if (from.equals(immovable)) {
            throw new AtomicMoveNotSupportedException(from.toString(), to.toString(), "Invalid cross-device link");
        }
        boolean wasFree = !Files.exists(to);
        super.rename(from, to);
        if (wasFree) {
            nodeAt(to.getParent()).wereFree.add(to.getFileName().toString());
        }
        if (!from.getParent().equals(to.getParent())) {
            Rename move =
                    new Rename(nodeAt(from.getParent()), from.getFileName().toString(), nodeAt(to.getParent()));
            move.from.leaving.add(move.name);
            unsyncedMoves.add(move);
        }
        nodeAt(to.getParent()).appeared.put(to.getFileName().toString(), nodeAt(to));
        step();
    }

    @Override
    public String epoch(Path file) {
        return "boot " + boot;
    }

    private synchronized void flush(Path path, IntPredicate coversPage) throws IOException {
        String site = SyncSite.ofCaller();
        syncSites.add(site);
        step();
        if (failNextLogSync && SyncSite.classOf(site).equals("SharedSync")) {
            failNextLogSync = false;
            observe(path, false).syncFailed();
            throw new IOException("Input/output error");
        }
        if (site.equals(skippedSite)) {
            stepsSinceSkip = 0;
        } else {
            Node node = observe(path, false);
            node.synced(coversPage);
            syncCount++;
            unsyncedMoves.stream().filter(move -> move.to == node).forEach(move -> move.from.leaving.remove(move.name));
            unsyncedMoves.removeIf(move -> move.to == node);
        }
        step();
    }

    private void step() {
        onStep.run();
        if (hasSkipped()) {
            stepsSinceSkip++;
        }
    }

    /** Brings a node up to date with the real file or directory, and if {@code deep}, all the nodes below it. */
    private Node observe(Path path, boolean deep) throws IOException {
        Node node = nodeAt(path);
        if (!node.isDirectory) {
            // Closing a descriptor of the guard would drop the locks on it.
            node.content = path.endsWith("guard") ? FileContent.EMPTY : FileContent.read(path);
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
            writeFile(path, node.content);
            written.put(node, path);
        }
        register(path, node);
    }

    /**
     * A store notes its file's inode and status time, and runs {@code getfacl} when they have changed. A real restart
     * keeps both, but writing the tree out does not. So a note that has survived is given the new values.
     */
    private void renewAccessNote() throws IOException {
        StoreDirectory directory = Stores.directory(root.resolve("db.json"));
        if (directory.path().resolve("access-seen").toFile().length() > 0) {
            AccessTemplate template = new AccessTemplate(directory);
            template.note(template.status());
        }
    }

    private static void writeFile(Path path, FileContent content) throws IOException {
        String name = path.getFileName().toString();
        if (name.endsWith(".lock")) {
            // The lock names this JVM, which is meant to have died. With another start time it names a dead process.
            Files.writeString(path, new String(content.bytes(), UTF_8).replaceAll("start=\\d", "start=x"));
        } else {
            content.writeTo(path);
        }
        if (name.endsWith(".json")) {
            // A restart takes time. A file that was written just now would make each reader wait for it to be still.
            Files.setLastModifiedTime(path, FileTime.from(Instant.now().minusSeconds(60)));
        }
    }

    @Override
    public void close() throws IOException {
        for (FileChannel pin : pins) {
            pin.close();
        }
        Disk.deleteTree(root);
    }
}
