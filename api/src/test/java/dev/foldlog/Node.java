package dev.foldlog;

import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A file or directory in two states: as the kernel holds it in memory, and as it is known to be on disk. */
final class Node {
    final boolean isDirectory;
    FileContent content = FileContent.EMPTY;
    Map<String, Node> entries = new TreeMap<>();

    /** Names that a rename has made since the last fsync. Such a name may reach the disk even if it is gone by now. */
    final Map<String, Node> appeared = new TreeMap<>();

    /**
     * Names that were moved to another directory, while neither directory has been synced. A rename is atomic, so such
     * a name must not vanish from this directory before it has reached the other.
     */
    final Set<String> leaving = new HashSet<>();

    /** Names that were free when a rename took them. The disk may still show such a name as free. */
    final Set<String> wereFree = new HashSet<>();

    private FileContent syncedContent = FileContent.EMPTY;
    private Map<String, Node> syncedEntries = new TreeMap<>();

    /** The content when an fsync failed. The kernel takes those pages for clean, and writes one only if it changes. */
    private FileContent dropped = FileContent.EMPTY;

    Node(boolean isDirectory) {
        this.isDirectory = isDirectory;
    }

    void synced() {
        synced(page -> true);
    }

    void synced(IntPredicate coversPage) {
        syncedContent =
                content.mixedWith(syncedContent, content.length(), page -> isDropped(page) || !coversPage.test(page));
        syncedEntries = new TreeMap<>(entries);
        appeared.clear();
        leaving.clear();
        wereFree.clear();
    }

    void syncFailed() {
        dropped = content;
    }

    /** Returns the tree as a killed process leaves it: nothing is lost yet, and nothing more is on disk. */
    Node copy(Map<Node, Node> copies) {
        Node copy = copies.get(this);
        if (copy == null) {
            Node fresh = new Node(isDirectory);
            copies.put(this, fresh);
            fresh.content = content;
            fresh.syncedContent = syncedContent;
            fresh.dropped = dropped;
            fresh.leaving.addAll(leaving);
            fresh.wereFree.addAll(wereFree);
            entries.forEach((name, child) -> fresh.entries.put(name, child.copy(copies)));
            syncedEntries.forEach((name, child) -> fresh.syncedEntries.put(name, child.copy(copies)));
            appeared.forEach((name, child) -> fresh.appeared.put(name, child.copy(copies)));
            return fresh;
        }
        return copy;
    }

    /**
     * Returns the tree after a power loss.
     *
     * @param luck the chance of each unsynced page, length and directory entry to have reached the disk
     */
    Node afterPowerLoss(Random random, double luck) {
        Node survivor = new Node(isDirectory);
        survivor.content = content.mixedWith(
                syncedContent,
                (random.nextDouble() < luck ? content : syncedContent).length(),
                page -> isDropped(page) || random.nextDouble() >= luck);
        SortedSet<String> names = new TreeSet<>(entries.keySet());
        names.addAll(syncedEntries.keySet());
        names.addAll(appeared.keySet());
        Map<String, Node> surviving = new TreeMap<>();
        for (String name : names) {
            Node child = random.nextDouble() >= luck || leaving.contains(name)
                    ? syncedEntries.get(name)
                    : unsyncedEntry(name, random);
            if (child != null) {
                surviving.put(name, child);
            }
        }
        // A rename within the directory is atomic too, so a file that was on disk keeps its old name or its new one.
        syncedEntries.forEach((oldName, child) -> {
            if (appeared.containsValue(child) && entries.containsValue(child) && !surviving.containsValue(child)) {
                surviving.putIfAbsent(oldName, child);
            }
        });
        surviving.forEach((name, child) -> survivor.entries.put(name, child.afterPowerLoss(random, luck)));
        survivor.synced();
        return survivor;
    }

    /** Returns one of the things that a name has stood for since the last fsync, or null for nothing. */
    private @Nullable Node unsyncedEntry(String name, Random random) {
        if (wereFree.contains(name) && syncedEntries.containsKey(name) && random.nextBoolean()) {
            return null;
        }
        return (appeared.containsKey(name) && random.nextBoolean() ? appeared : entries).get(name);
    }

    private boolean isDropped(int pageOffset) {
        return dropped.sharesPage(content, pageOffset);
    }
}
