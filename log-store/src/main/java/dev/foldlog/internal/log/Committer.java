package dev.foldlog.internal.log;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.base.threads.Threads;
import dev.foldlog.internal.log.frame.FrameBuilder;
import dev.foldlog.internal.log.lock.AppendLock;
import dev.foldlog.internal.log.options.LogOptions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Group commit. One thread at a time owns the log's files. It writes all waiting proposals as one frame, and replies
 * to them after one fsync.
 *
 * <p>Usually that is the committer's own thread. A blocking caller who is alone commits on its own thread instead,
 * because handing the work over and the reply back costs as much as the fsync. After a large frame it is the other way
 * round: the {@link Syncer} waits for the fsync and replies, while the next frame is written.
 */
public final class Committer<P extends Submission> implements AutoCloseable {
    /** Deciding a transaction of this size takes about as long as an fsync. */
    public static final int LARGE_FRAME_BYTES = 8 << 10;

    private static final int STREAM_FRAME_BYTES = 128 << 10;
    private static final long BATCH_BYTES = 1 << 20;
    private static final long WAITING_BYTES = 3 << 20;

    /** How long a batch waits for callers who were answered a moment ago, and so are likely to be back. */
    private static final long GATHERING_NANOS = 60_000;

    private final LogWriter log;
    private final LogOptions options;
    private final Decider<P> decider;
    private final Thread thread;
    private final Syncer syncer = new Syncer();

    /** Guards the fields below. */
    private final ReentrantLock lock = new ReentrantLock();

    private final Condition hasWork = lock.newCondition();
    private final Condition hasRoom = lock.newCondition();
    private final Deque<P> waiting = new ArrayDeque<>();
    private volatile int waitingCount;
    private long waitingBytes;

    /** Whether some thread owns the files. */
    private boolean busy;

    /** Whether {@code append.lock} may still exist. The committer's thread deletes it once writing pauses. */
    private boolean inBurst;

    /** The thread that handed in the latest proposal, or null if that came through {@link #submit}. */
    private @Nullable Thread lastCaller;

    private long turns;
    private int lastBatchSize = 1;
    private boolean closed;

    public Committer(LogWriter log, LogOptions options, Decider<P> decider) {
        this.log = log;
        this.options = options;
        this.decider = decider;
        this.thread = Threads.daemon("foldlog-committer", this::run);
        thread.start();
    }

    /** Queues a proposal, and blocks while too much is waiting. Proposals are decided in the order of these calls. */
    public void submit(P proposal) {
        lock.lock();
        try {
            enqueue(proposal, null);
        } finally {
            lock.unlock();
        }
    }

    /**
     * Like {@link #submit}, for a caller who waits for the reply before it commits again. If the caller is alone, the
     * proposal is committed on its thread, before this returns.
     */
    @SuppressWarnings("ReferenceEquality") // Threads are equal only if they are the same.
    public void commit(P proposal) {
        Thread caller = Thread.currentThread();
        lock.lock();
        try {
            // If the latest proposal was this caller's, it has been answered, and so has every earlier one. The
            // committer's thread is then only finishing that batch or deleting the lock file, so the caller waits for
            // it. If it queued instead, it would again be answered before the files are free, and queue for ever.
            while (busy && lastCaller == caller && lastBatchSize <= 1) {
                hasRoom.awaitUninterruptibly();
            }
            if (busy || closed || !waiting.isEmpty() || lastBatchSize > 1) {
                enqueue(proposal, caller);
                return;
            }
            busy = true;
            lastCaller = caller;
        } finally {
            lock.unlock();
        }
        boolean interrupted = Thread.interrupted();
        try {
            settleAll(List.of(proposal));
        } finally {
            release(true);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Waits until every proposal submitted so far is settled. */
    public void awaitIdle() {
        lock.lock();
        try {
            while (busy || !waiting.isEmpty()) {
                hasRoom.awaitUninterruptibly();
            }
        } finally {
            lock.unlock();
        }
        syncer.awaitIdle();
    }

    /** The caller holds the lock. */
    private void enqueue(P proposal, @Nullable Thread caller) {
        while (waitingBytes > WAITING_BYTES && !closed) {
            hasRoom.awaitUninterruptibly();
        }
        if (closed) {
            throw new IllegalStateException("the store is closed");
        }
        waiting.add(proposal);
        waitingCount = waiting.size();
        waitingBytes += proposal.weightBytes();
        lastCaller = caller;
        if (!busy) {
            hasWork.signal();
        }
    }

    private void run() {
        while (takeFiles()) {
            boolean wrote = waitingCount > 0;
            try {
                if (!wrote) {
                    log.rest();
                }
                while (waitingCount > 0 && wrote) {
                    gather(settleAll(takeBatch()));
                }
            } catch (RuntimeException | Error e) {
                // This thread must live on, or every later write would wait for ever.
                Threads.report(e);
            } finally {
                release(wrote);
            }
        }
    }

    /**
     * Commits a batch, in as many frames as the decider needs. Returns how many proposals would be waiting if each
     * caller that the last frame answered came straight back.
     */
    private int settleAll(List<P> batch) {
        int expected = 0;
        for (List<P> left = batch; !left.isEmpty(); ) {
            Attempt attempt = new Attempt(left);
            attempt.append();
            int covered = attempt.covered();
            left = covered == left.size() ? List.of() : left.subList(covered, left.size());
            if (attempt.mayOverlap() && (!left.isEmpty() || syncer.isBusy() || isStream(attempt))) {
                expected = 0;
                syncer.add(() -> {
                    attempt.sync(false);
                    attempt.settle();
                });
            } else {
                syncer.awaitIdle();
                attempt.sync(true);
                expected = waitingCount + covered;
                attempt.settle();
            }
        }
        return expected;
    }

    /** Blocking callers make smaller frames. Overlapping would split them into groups, each with an fsync of its own. */
    private boolean isStream(Attempt attempt) {
        return waitingCount > 0 && attempt.frameBytes >= STREAM_FRAME_BYTES;
    }

    /** One turn at the log for a batch. If it fails before there is a decision, the whole batch fails. */
    private final class Attempt implements LogWriter.Contribution {
        private final List<P> batch;
        private Decider.@Nullable BatchDecision decision;
        private int frameBytes;

        /** Null unless the frame was appended and has to be synced. */
        private LogWriter.@Nullable SyncPoint point;

        /** Even an OutOfMemoryError must reach the callers, who would otherwise wait for ever. */
        private @Nullable Throwable failure;

        Attempt(List<P> batch) {
            this.batch = batch;
        }

        void append() {
            try {
                decider.prepare(batch);
                LogWriter.SyncPoint appended = log.append(this);
                point = options.durable() || demandsSync(batch) ? appended : null;
            } catch (RuntimeException | Error e) {
                failure = e;
            }
        }

        boolean mayOverlap() {
            return point != null
                    && frameBytes >= LARGE_FRAME_BYTES
                    && requireNonNull(decision).maySettleLate();
        }

        void sync(boolean gathers) {
            try {
                if (point != null) {
                    log.awaitDurable(point, gathers);
                }
            } catch (RuntimeException | Error e) {
                failure = e;
            }
        }

        @Override
        public void fill(FrameBuilder frame) {
            decision = decider.decide(batch, frame);
            frameBytes = frame.sizeBytes();
        }

        @Override
        public void abandon() {
            if (decision != null) {
                decision.abandon();
            }
        }

        int covered() {
            return decision == null ? batch.size() : decision.covered();
        }

        void settle() {
            try {
                if (decision == null) {
                    decider.refuse(batch, requireNonNull(failure));
                } else {
                    decision.settle(failure);
                }
            } catch (RuntimeException | Error e) {
                // The frame may be in the log, so the callers must not be told that nothing was written.
                Throwable told = failure != null ? failure : StoreIoException.unconfirmed("cannot reply: " + e, e);
                batch.subList(0, covered()).forEach(proposal -> proposal.fail(told));
            }
        }
    }

    private boolean demandsSync(List<P> batch) {
        for (P proposal : batch) {
            if (proposal.demandsSync()) {
                return true;
            }
        }
        return false;
    }

    /**
     * Waits briefly for the callers who were just answered to come back. Without this, blocking callers split into two
     * groups that take turns, and each fsync serves only half of them.
     */
    @SuppressWarnings("ThreadPriorityCheck") // The callers need this core to come back.
    private void gather(int expected) {
        long deadline = System.nanoTime() + GATHERING_NANOS;
        while (expected > 1 && options.durable() && waitingCount < expected && System.nanoTime() - deadline < 0) {
            Thread.yield();
        }
    }

    /**
     * Takes the files once there is work, or once writing has paused and the lock file is due to be deleted. Returns
     * false when the committer is closed and nothing is left to do.
     */
    private boolean takeFiles() {
        lock.lock();
        try {
            for (long seenTurns = -1; busy || (waiting.isEmpty() && !(inBurst && seenTurns == turns)); ) {
                if (closed && !busy) {
                    return false;
                }
                // A turn that outlasts a burst may be a long wait for the lock. This thread then sleeps until the turn
                // ends, since waking for each burst would take the processor from the lock's holder.
                inBurst &= seenTurns != turns;
                seenTurns = turns;
                if (inBurst) {
                    awaitBurst();
                } else {
                    hasWork.awaitUninterruptibly();
                }
            }
            busy = true;
            return true;
        } finally {
            lock.unlock();
        }
    }

    @SuppressWarnings("WaitNotInLoop") // The caller loops.
    private void awaitBurst() {
        try {
            hasWork.awaitNanos(AppendLock.BURST.toNanos());
        } catch (InterruptedException expected) {
            // Only closing stops this thread.
        }
    }

    private List<P> takeBatch() {
        lock.lock();
        try {
            List<P> batch = new ArrayList<>(waiting.size());
            long taken = 0;
            while (taken < BATCH_BYTES && !waiting.isEmpty()) {
                batch.add(waiting.remove());
                taken += batch.get(batch.size() - 1).weightBytes();
            }
            waitingBytes -= taken;
            waitingCount = waiting.size();
            lastBatchSize = batch.size();
            hasRoom.signalAll();
            return batch;
        } finally {
            lock.unlock();
        }
    }

    private void release(boolean wrote) {
        lock.lock();
        try {
            if (!inBurst || !waiting.isEmpty() || closed) {
                hasWork.signal();
            }
            busy = false;
            inBurst = wrote;
            turns++;
            hasRoom.signalAll();
        } finally {
            lock.unlock();
        }
    }

    /** Commits all that was submitted, then releases the files. */
    @Override
    public void close() {
        lock.lock();
        try {
            closed = true;
            hasWork.signal();
            hasRoom.signalAll();
        } finally {
            lock.unlock();
        }
        Threads.join(thread);
        syncer.close();
        log.close();
    }
}
