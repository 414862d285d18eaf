package dev.foldlog.internal.compactor.share;

import dev.foldlog.error.LockTimeoutException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.compactor.merge.Sharing;
import dev.foldlog.internal.compactor.publish.PublishNotes;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.lock.Guard;
import dev.foldlog.internal.log.lock.Holds;
import dev.foldlog.internal.log.lock.JobLock;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.projector.state.Projector;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.commit.CommitGate;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Orders each commit among those who share the file. A commit comes after any edit that has finished, and waits for an
 * exclusive job. If all other writers take {@code FILE.lock}, the commit takes a turn: it holds that lock too, and
 * publishes before it replies.
 */
public final class SharingGate implements CommitGate {
    /** After a turn, the lock is left free for as long as the turn took, but no longer than this. */
    private static final Duration LONGEST_REST = Duration.ofMillis(100);

    /** In no-sync mode, one look for edits serves the writes of this long. */
    private static final long LOOK_LASTS_NANOS = 2_000_000;

    private final StoreDirectory directory;
    private final LogReader log;
    private final LogOptions options;
    private final Projector projector;
    private final FileKeeper keeper;

    private long layoutSeq = -1;
    private boolean othersLock;
    private long exclusiveJob;
    private long lookedNanos = System.nanoTime() - LOOK_LASTS_NANOS;

    private @Nullable Holds turn;
    private @Nullable JobLock lock;
    private long turnStartNanos;
    private Duration lastTurn = Duration.ZERO;

    public SharingGate(LogReader log, Projector projector, FileKeeper keeper) {
        this.directory = log.directory();
        this.log = log;
        this.options = log.options();
        this.projector = projector;
        this.keeper = keeper;
    }

    @Override
    public void before() {
        if (projector.recentLayout().version() != layoutSeq) {
            View now = projector.current();
            othersLock = Sharing.OTHERS_LOCK.isDeclaredIn(now);
            layoutSeq = now.layout().version();
        }
        exclusiveJob = ExclusiveJob.token(log);
        if (!othersLock && exclusiveJob == ExclusiveJob.NONE && (hasJustLooked() || keeper.isSettled())) {
            return;
        }
        JobPass job = JobPass.inherited(directory);
        if (job == null && othersLock) {
            takeTurn();
            keeper.takeInEditsUnderLock();
            return;
        }
        if (job == null && exclusiveJob != ExclusiveJob.NONE) {
            ExclusiveJob.awaitEnd(directory, options.timeout());
        }
        keeper.takeInEdits(job);
    }

    @Override
    public boolean admits(@Nullable View head) {
        if (head != null
                && head.layout().version() != layoutSeq
                && Sharing.OTHERS_LOCK.isDeclaredIn(head) != othersLock) {
            layoutSeq = -1;
            return false;
        }
        long token = ExclusiveJob.token(log);
        return lock != null || token == exclusiveJob || token == ExclusiveJob.NONE;
    }

    @Override
    public boolean needsAfter() {
        return turn != null;
    }

    @Override
    public void after() {
        if (turn == null) {
            return;
        }
        JobLock held = lock;
        try (Holds line = turn;
                held) {
            turn = null;
            lock = null;
            if (held != null) {
                keeper.publishUnderLock(null, log.acknowledgedSeq(), FileKeeper.Urgency.WAITING);
                lastTurn = Duration.ofNanos(System.nanoTime() - turnStartNanos);
            }
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            options.warnings().accept("the write is safe in the log, but not yet in the file: " + e.getMessage());
        }
    }

    /**
     * Returns whether the check for edits may be skipped. Without an fsync, a stat would be half the cost of a write.
     */
    private boolean hasJustLooked() {
        if (options.durable()) {
            return false;
        }
        long now = System.nanoTime();
        boolean recent = now - lookedNanos < LOOK_LASTS_NANOS;
        lookedNanos = recent ? lookedNanos : now;
        return recent;
    }

    /**
     * Takes {@code FILE.lock}, after leaving it free for a while. Other programs poll for the lock, and would otherwise
     * never find it free between the turns of busy writers.
     */
    private void takeTurn() {
        try {
            turn = Holds.await(directory, options.timeout(), Guard.Part.TURN);
        } catch (LockTimeoutException e) {
            throw new Patience(options.timeout()).timedOut(directory.jobLock(), JobLock.describeHolder(directory));
        } catch (IOException e) {
            throw new StoreIoException("take " + directory.jobLock(), e);
        }
        PublishNotes.Note last = PublishNotes.read(directory).lastPublished();
        Duration free = Duration.ofMillis(
                last == null ? Long.MAX_VALUE : Math.abs(options.clock().millis() - last.timeMillis()));
        Duration rest = Collections.min(List.of(lastTurn, LONGEST_REST));
        if (free.compareTo(rest) < 0) {
            LockSupport.parkNanos(rest.minus(free).toNanos());
        }
        lock = JobLock.acquire(directory, options, JobPass.PUBLISHER, JobLock.STALE_AFTER, waiting -> {});
        turnStartNanos = System.nanoTime();
    }
}
