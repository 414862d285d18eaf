package dev.foldlog.internal.log;

import dev.foldlog.error.LockTimeoutException;
import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.log.control.Control;
import dev.foldlog.internal.log.control.NamePlate;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.lock.Guard;
import dev.foldlog.internal.log.segment.SegmentWriter;
import java.io.IOException;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/**
 * Lets one fsync serve the writers of every process. The sync guard covers an fsync and the mark that follows it, so
 * that no process can advance the mark past another's failed fsync.
 *
 * <p>An fsync is held back for the writers that the previous one answered, since they are likely to append again at
 * once. Otherwise the first of them to return would have an fsync to itself. The wait is never longer than the
 * previous fsync took.
 */
final class SharedSync {
    private final StoreDirectory directory;
    private final Control control;
    private final Guard guard;
    private final Clock clock;
    private final NamePlate holder;

    SharedSync(StoreDirectory directory, Control control, Guard guard, Clock clock) {
        this.directory = directory;
        this.control = control;
        this.guard = guard;
        this.clock = clock;
        this.holder = control.syncHolder();
    }

    /** Counts a turn that will wait for an fsync. The caller holds the append guard. */
    void countTurn() {
        control.set(Control.Field.TURNS, control.get(Control.Field.TURNS) + 1);
    }

    /** Returns whether the point is neither on disk yet nor lost. */
    boolean isPending(LogWriter.SyncPoint point) {
        return control.get(Control.Mark.SYNCED) < point.seq() && control.get(Control.Field.CUTS) == point.cuts();
    }

    /** Returns whether an fsync is running, or more writers are expected to append before the next. */
    boolean isWorthWaiting() {
        return control.get(Control.Field.SYNCING) != 0
                || (control.get(Control.Field.TURNS) < control.get(Control.Field.EXPECTED_TURNS)
                        && System.nanoTime() - control.get(Control.Field.EXPECTED_BY_NANOS) < 0);
    }

    /** Syncs the segment if the point is still pending. Returns false if another writer has the sync guard. */
    boolean trySync(LogWriter.SyncPoint point, @Nullable SegmentWriter segment) throws IOException {
        try (Guard.Hold hold = guard.tryLock(Guard.Part.SYNC)) {
            // Changing segments syncs everything, so while the point is pending, this segment is still the newest.
            if (hold != null && isPending(point)) {
                syncHead(segment);
            }
            return hold != null;
        }
    }

    /**
     * Syncs all that was appended. Returns false, and leaves the log to be recovered, if an earlier fsync was not seen
     * to succeed. The caller holds the sync guard.
     */
    boolean syncHead(@Nullable SegmentWriter segment) throws IOException {
        if (segment == null || control.get(Control.Field.SYNCING) != 0 || control.get(Control.Field.SYNC_FAILED) != 0) {
            control.set(Control.Field.SYNC_FAILED, 1);
            return false;
        }
        long head = control.get(Control.Mark.HEAD);
        if (head > control.get(Control.Mark.SYNCED)) {
            holder.sign(clock.millis());
            long coveredTurns = control.get(Control.Field.TURNS);
            long startNanos = System.nanoTime();
            control.set(Control.Field.SYNCING, 1);
            try {
                // The end is stored before the head and read after it, so it covers the head. It is null if it was read
                // in the middle of an append.
                segment.syncUpTo(control.end());
            } catch (IOException e) {
                control.set(Control.Field.SYNC_FAILED, 1);
                throw e;
            }
            long answered = coveredTurns - control.get(Control.Field.SYNCED_TURNS);
            control.set(Control.Field.SYNCED_TURNS, coveredTurns);
            control.set(Control.Field.EXPECTED_TURNS, control.get(Control.Field.TURNS) + answered);
            control.set(Control.Field.EXPECTED_BY_NANOS, 2 * System.nanoTime() - startNanos);
            control.set(Control.Mark.SYNCED, head);
            control.set(Control.Field.SYNCING, 0);
        }
        return true;
    }

    Guard.Hold awaitGuard(Patience patience) throws IOException {
        Guard.Hold hold = guard.await(Guard.Part.SYNC, patience);
        if (hold == null) {
            throw timedOut(patience);
        }
        holder.sign(clock.millis());
        return hold;
    }

    LockTimeoutException timedOut(Patience patience) {
        return patience.timedOut(directory.log(), "which is being synced by " + holder.describe());
    }
}
