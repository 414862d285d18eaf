package dev.foldlog.internal.projector.checkpoint;

/**
 * The arithmetic of a checkpoint's hash table, which uses linear probing. The high 24 bits of a slot are bits of the
 * key's hash, and the low 40 are the entry's offset plus one. An empty slot is zero.
 */
final class KeyTable {
    private static final int OFFSET_BITS = 40;

    private KeyTable() {}

    static long hash(String collection, String key) {
        long hash = collection.hashCode();
        for (int i = 0; i < key.length(); i++) {
            hash = (hash ^ key.charAt(i)) * 0x9e3779b97f4a7c15L;
            hash ^= hash >>> 29;
        }
        return hash * 0xbf58476d1ce4e5b9L;
    }

    static long slotsFor(long entries) {
        return entries + entries / 3 + 1;
    }

    static long firstIndex(long hash, long slots) {
        return ((hash >>> 32) * slots) >>> 32;
    }

    static long slot(long hash, long offset) {
        return (hash >>> 8) << OFFSET_BITS | (offset + 1);
    }

    static boolean mayMatch(long slot, long hash) {
        return (slot ^ slot(hash, -1)) >>> OFFSET_BITS == 0;
    }

    static long offset(long slot) {
        return (slot & ((1L << OFFSET_BITS) - 1)) - 1;
    }
}
