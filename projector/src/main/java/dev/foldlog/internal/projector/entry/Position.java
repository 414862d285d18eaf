package dev.foldlog.internal.projector.entry;

/**
 * The arithmetic of a record's position, which is its rank in the order of insertion.
 *
 * <p>A position is the seq of the transaction that inserted the record, followed by 24 bits for the index of the event
 * within that transaction. It therefore follows from the log alone, and is the same in every process and every replay.
 * Checkpoints, queue tickets and places store positions, so this layout is part of the format on disk.
 */
public final class Position {
    /** Enough for every event of the largest transaction. */
    private static final int EVENT_BITS = 24;

    /** Stands for the position of a record that does not exist. */
    public static final long NONE = -1;

    private Position() {}

    /** Returns the position of a record that an event inserts. */
    public static long of(long seq, int eventIndex) {
        return seq << EVENT_BITS | eventIndex;
    }

    /** Returns the lowest position that a transaction can give. All records inserted before it have lower ones. */
    public static long startOf(long seq) {
        return of(seq, 0);
    }

    /** Returns the seq of the transaction that a position belongs to. */
    public static long seqOf(long position) {
        return position >>> EVENT_BITS;
    }
}
