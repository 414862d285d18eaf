package dev.foldlog.internal.projector.entry;

/**
 * A record, or the mark that one was deleted.
 *
 * @param value empty for a deleted record
 * @param version the seq that last changed it
 * @param position its rank in the order of insertion; see {@link Position}
 */
public record Entry(String key, byte[] value, long version, long position) {
    public static final byte[] DELETED = {};

    public boolean deleted() {
        return value.length == 0;
    }

    /** Returns the seq that inserted the record. */
    public long bornAt() {
        return Position.seqOf(position);
    }
}
