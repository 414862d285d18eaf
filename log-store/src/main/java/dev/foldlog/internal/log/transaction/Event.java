package dev.foldlog.internal.log.transaction;

import java.util.Objects;

/**
 * One fact in the log.
 *
 * @param value the whole new value of a put; empty for a delete
 * @param keptVersion for a put that leaves the value as readers know it, the version that the record keeps; otherwise 0
 * @param keptPosition for a record of the base that replaces pruned history, the position that it had; otherwise 0
 */
public record Event(
        Kind kind, Cause cause, String collection, String key, byte[] value, long keptVersion, long keptPosition) {

    /** The hidden collection whose records say where the other collections sit in the file. */
    public static final String LAYOUT = "$layout";

    /** The collection of the events that are about the log itself: gaps, prunes and erasures. */
    public static final String HISTORY = "$history";

    private static final byte[] NOTHING = {};

    /** What an event does, with its code on disk. */
    public enum Kind {
        PUT(1),
        DELETE(2),
        /** Vouches for the state that replaces pruned history. */
        BASE(3),
        /** Says which seqs a repair could not recover. */
        GAP(4),
        /** Says which earlier events lost their key and value. */
        ERASURE(5),
        /** What is read in place of an event that was erased whole. It is never written. */
        ERASED(0);

        private static final Kind[] ALL = values();
        final int code;

        Kind(int code) {
            this.code = code;
        }

        static Kind of(int code) {
            return ALL[Objects.checkIndex(code - 1, ERASURE.code)];
        }
    }

    public Event(Kind kind, Cause cause, String collection, String key, byte[] value) {
        this(kind, cause, collection, key, value, 0, 0);
    }

    /** Returns a record of the base that replaces pruned history. */
    public static Event ofBase(String collection, String key, byte[] value, long version, long position) {
        return new Event(Kind.PUT, Cause.PRUNE, collection, key, value, version, position);
    }

    public static Event put(Cause cause, String collection, String key, byte[] value) {
        return new Event(Kind.PUT, cause, collection, key, value);
    }

    public static Event delete(Cause cause, String collection, String key) {
        return new Event(Kind.DELETE, cause, collection, key, NOTHING);
    }

    /** Returns a copy of this put that leaves its record at {@code version}, instead of giving it a new version. */
    public Event keeping(long version) {
        return new Event(kind, cause, collection, key, value, version, keptPosition);
    }

    /** Returns the version that the event gives its record when it is logged at a seq. */
    public long versionAt(long seq) {
        return keptVersion == 0 ? seq : Math.min(keptVersion, seq);
    }

    /**
     * Returns whether the event only turns a value into a collection, so that readers see no change. A move also keeps
     * its record's version, but does not count, because it changes the collection's order.
     */
    public boolean onlySplits() {
        return keptVersion != 0 && cause == Cause.SPLIT;
    }

    /**
     * Returns whether the event counts as a change of its collection. A split does not, since readers see nothing of
     * it. In the layout it must count, because that is how a cached layout is found to lack the new collection.
     */
    public boolean changesCollection() {
        return !onlySplits() || collection.equals(LAYOUT);
    }

    /** Returns whether the event is in a hidden collection, which is never published in the file. */
    public boolean hidden() {
        return collection.startsWith("$");
    }

    /** Returns about how many bytes the event takes in the log. */
    public int weight() {
        return 32 + collection.length() + key.length() + value.length;
    }
}
