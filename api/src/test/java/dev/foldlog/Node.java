package dev.foldlog;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** A file or directory as the kernel holds it, beside what of it is known to be on disk. */
final class Node {
    private static final int PAGE_BYTES = 4096;

    final boolean isDirectory;
    byte[] bytes = {};
    Map<String, Node> entries = new TreeMap<>();

    /** Names that came since the last fsync. One may reach the disk although it has gone again. */
    final Map<String, Node> appeared = new TreeMap<>();

    /**
     * Names that were moved to another directory, while neither directory has been synced. A rename is atomic, so these
     * do not vanish here before they are there.
     */
    final Set<String> leaving = new HashSet<>();

    private byte[] syncedBytes = {};
    private Map<String, Node> syncedEntries = new TreeMap<>();

    /** What a failed fsync covered. Those pages count as clean, so only a later change writes them. */
    private byte[] dropped = {};

    Node(boolean isDirectory) {
        this.isDirectory = isDirectory;
    }

    void synced() {
        byte[] stored = bytes.clone();
        for (int page = 0; page < Math.min(dropped.length, bytes.length); page += PAGE_BYTES) {
            if (Arrays.equals(page(dropped, page), page(bytes, page))) {
                copyPage(syncedBytes, stored, page);
            }
        }
        syncedBytes = stored;
        syncedEntries = new TreeMap<>(entries);
        appeared.clear();
        leaving.clear();
    }

    void syncFailed() {
        dropped = bytes;
    }

    /** Returns the tree as a killed process leaves it: nothing is lost yet, and nothing more is on disk. */
    Node copy(Map<Node, Node> copies) {
        Node copy = copies.get(this);
        if (copy == null) {
            Node fresh = new Node(isDirectory);
            copies.put(this, fresh);
            fresh.bytes = bytes;
            fresh.syncedBytes = syncedBytes;
            fresh.dropped = dropped;
            fresh.leaving.addAll(leaving);
            entries.forEach((name, child) -> fresh.entries.put(name, child.copy(copies)));
            syncedEntries.forEach((name, child) -> fresh.syncedEntries.put(name, child.copy(copies)));
            appeared.forEach((name, child) -> fresh.appeared.put(name, child.copy(copies)));
            return fresh;
        }
        return copy;
    }

    /** Returns the tree after a power loss, in which each unsynced page, length and entry reached the disk or did not. */
    Node afterPowerLoss(Random random, double luck) {
        Node survivor = new Node(isDirectory);
        survivor.bytes = Arrays.copyOf(bytes, random.nextDouble() < luck ? bytes.length : syncedBytes.length);
        for (int page = 0; page < survivor.bytes.length; page += PAGE_BYTES) {
            boolean clean = page < dropped.length && Arrays.equals(page(dropped, page), page(bytes, page));
            if (clean || random.nextDouble() >= luck) {
                copyPage(syncedBytes, survivor.bytes, page);
            }
        }
        SortedSet<String> names = new TreeSet<>(entries.keySet());
        names.addAll(syncedEntries.keySet());
        names.addAll(appeared.keySet());
        for (String name : names) {
            Node child = (random.nextDouble() >= luck || leaving.contains(name)
                            ? syncedEntries
                            : appeared.containsKey(name) && random.nextBoolean() ? appeared : entries)
                    .get(name);
            if (child != null) {
                survivor.entries.put(name, child.afterPowerLoss(random, luck));
            }
        }
        survivor.synced();
        return survivor;
    }

    private static byte[] page(byte[] file, int offset) {
        return offset < file.length ? Arrays.copyOfRange(file, offset, offset + PAGE_BYTES) : new byte[PAGE_BYTES];
    }

    private static void copyPage(byte[] from, byte[] to, int offset) {
        System.arraycopy(page(from, offset), 0, to, offset, Math.min(PAGE_BYTES, to.length - offset));
    }
}
