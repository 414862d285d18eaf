package dev.foldlog.internal.projector.entry;

/**
 * A record, or the mark that one was deleted.
 *
 * @param value empty for a deleted record
 * @param version the seq that last changed it
 * @param position its place in the order of first insertion, which is the same in every process and every replay
 */
public record Entry(String key, byte[] value, long version, long position) {
    public static final byte[] DELETED = {};

    /** Enough for every event of the largest transaction. */
    private static final int EVENT_BITS = 24;

    public static long position(long seq, int eventIndex) {
        return seq << EVENT_BITS | eventIndex;
    }

    public boolean deleted() {
        return value.length == 0;
    }

    /** Returns the seq that inserted the record. */
    public long bornAt() {
        return position >>> EVENT_BITS;
    }
}
