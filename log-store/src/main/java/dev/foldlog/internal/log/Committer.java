package dev.foldlog.internal.log;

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
 * Group commit. One thread at a time owns the log's files, takes all that is waiting as one frame, and replies after
 * one fsync. That is the committer's own thread, except that a caller who is alone does the work itself, because two
 * hand-overs between threads cost as much as the fsync.
 */
public final class Committer<P> implements AutoCloseable {
    private static final long BATCH_BYTES = 1 << 20;
    private static final long WAITING_BYTES = 3 << 20;

    /** How long a batch waits for callers who were answered a moment ago, and so are likely to be back. */
    private static final long GATHERING_NANOS = 60_000;

    private final LogWriter log;
    private final LogOptions options;
    private final Decider<P> decider;
    private final Thread thread;

    /** Guards the fields below. */
    private final ReentrantLock lock = new ReentrantLock();

    private final Condition hasWork = lock.newCondition();
    private final Condition hasRoom = lock.newCondition();
    private final Deque<P> waiting = new ArrayDeque<>();
    private volatile int waitingCount;
    private long waitingBytes;

    /** Whether some thread owns the files. */
    private boolean busy;

    /** Whether the lock file may be in place, for the committer's thread to unlink once writing pauses. */
    private boolean inBurst;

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
        int weight = decider.weightBytes(proposal);
        lock.lock();
        try {
            while (waitingBytes > WAITING_BYTES && !closed) {
                hasRoom.awaitUninterruptibly();
            }
            if (closed) {
                throw new IllegalStateException("the store is closed");
            }
            waiting.add(proposal);
            waitingCount = waiting.size();
            waitingBytes += weight;
            if (!busy) {
                hasWork.signal();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Like {@link #submit}, for a caller who is about to wait for the reply, and so may as well do the work. */
    public void commit(P proposal) {
        boolean alone;
        lock.lock();
        try {
            alone = !busy && !closed && waiting.isEmpty() && lastBatchSize <= 1;
            busy |= alone;
        } finally {
            lock.unlock();
        }
        if (!alone) {
            submit(proposal);
            return;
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
                thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
            } finally {
                release(wrote);
            }
        }
    }

    /** Returns how many proposals would be waiting if each caller that was answered came straight back. */
    private int settleAll(List<P> batch) {
        int expected = 0;
        for (List<P> left = batch; !left.isEmpty(); ) {
            List<P> undecided = left;
            int[] decided = {left.size()};
            Throwable failure = null;
            try {
                decider.prepare(left);
                LogWriter.Receipt receipt = log.append(new LogWriter.Turn() {
                    @Override
                    public void fill(FrameBuilder frame) {
                        decided[0] = decider.decide(undecided, frame);
                    }

                    @Override
                    public void abandon() {
                        decider.abandon();
                    }
                });
                if (options.durable() || demandsSync(left)) {
                    log.awaitDurable(receipt);
                }
            } catch (RuntimeException | Error e) {
                // Even an OutOfMemoryError must reach the callers, who would otherwise wait for ever.
                failure = e;
            }
            expected = waitingCount + decided[0];
            settle(decided[0] == left.size() ? left : left.subList(0, decided[0]), failure);
            left = decided[0] == left.size() ? List.of() : left.subList(decided[0], left.size());
        }
        return expected;
    }

    /** Those whom a failure leaves without a reply cannot be told that nothing was written, since it may have been. */
    private void settle(List<P> decided, @Nullable Throwable failure) {
        try {
            decider.settle(decided, failure);
        } catch (RuntimeException | Error e) {
            decider.fail(decided, failure != null ? failure : StoreIoException.unconfirmed("cannot reply: " + e, e));
        }
    }

    private boolean demandsSync(List<P> batch) {
        for (P proposal : batch) {
            if (decider.demandsSync(proposal)) {
                return true;
            }
        }
        return false;
    }

    /** Without this, blocking callers split into two groups that take turns, and each fsync serves half of them. */
    @SuppressWarnings("ThreadPriorityCheck") // The callers need this core to come back.
    private void gather(int expected) {
        long deadline = System.nanoTime() + GATHERING_NANOS;
        while (expected > 1 && options.durable() && waitingCount < expected && System.nanoTime() - deadline < 0) {
            Thread.yield();
        }
    }

    /** Waits for work, or for a burst to have paused, and takes the files. Returns false once closed and drained. */
    private boolean takeFiles() {
        lock.lock();
        try {
            for (long seenTurns = -1; busy || (waiting.isEmpty() && !(inBurst && seenTurns == turns)); ) {
                if (closed && !busy) {
                    return false;
                }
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
                taken += decider.weightBytes(batch.get(batch.size() - 1));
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
        log.close();
    }
}
