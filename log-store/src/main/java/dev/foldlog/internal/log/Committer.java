package dev.foldlog.internal.log;

import dev.foldlog.internal.frame.FrameBuilder;
import dev.foldlog.internal.lock.AppendLock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Group commit. One thread owns the log's files, takes all that is waiting as one frame, and replies after one fsync.
 * Callers never touch a file, so an interrupt of theirs cannot close one.
 */
public final class Committer<P> implements AutoCloseable {
    private static final long BATCH_BYTES = 2 << 20;
    private static final long WAITING_BYTES = 8 << 20;

    private final LogWriter log;
    private final LogOptions options;
    private final Decider<P> decider;
    private final Thread thread;

    /** Guards the fields below. */
    private final ReentrantLock lock = new ReentrantLock();

    private final Condition hasWork = lock.newCondition();
    private final Condition hasRoom = lock.newCondition();
    private final Deque<P> waiting = new ArrayDeque<>();
    private long waitingBytes;
    private boolean busy;
    private boolean closed;

    public Committer(LogWriter log, LogOptions options, Decider<P> decider) {
        this.log = log;
        this.options = options;
        this.decider = decider;
        this.thread = new Thread(this::run, "foldlog-committer");
        thread.setDaemon(true);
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
            waitingBytes += weight;
            hasWork.signal();
        } finally {
            lock.unlock();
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
        List<P> batch = new ArrayList<>();
        while (awaitBatch(batch)) {
            if (batch.isEmpty()) {
                log.rest();
                awaitWork();
            }
            while (!batch.isEmpty()) {
                batch.subList(0, commit(batch)).clear();
            }
        }
    }

    /** Settles the first proposals of the batch, and returns how many. */
    private int commit(List<P> batch) {
        int[] decided = {batch.size()};
        Throwable failure = null;
        try {
            decider.prepare(batch);
            LogWriter.Receipt receipt = log.append(new LogWriter.Turn() {
                @Override
                public void fill(FrameBuilder frame) {
                    decided[0] = decider.decide(batch, frame);
                }

                @Override
                public void abandon() {
                    decider.abandon();
                }
            });
            if (options.durable() || batch.stream().anyMatch(decider::demandsSync)) {
                log.awaitDurable(receipt);
            }
        } catch (RuntimeException | Error e) {
            // Even an OutOfMemoryError must reach the callers, who would otherwise wait for ever.
            failure = e;
        }
        decider.settle(List.copyOf(batch.subList(0, decided[0])), failure);
        return decided[0];
    }

    /** Fills the batch, or leaves it empty after idling for a burst's length. Returns false once closed and drained. */
    private boolean awaitBatch(List<P> batch) {
        lock.lock();
        try {
            busy = false;
            hasRoom.signalAll();
            for (long left = AppendLock.BURST.toNanos(); waiting.isEmpty() && !closed && left > 0; ) {
                left = hasWork.awaitNanos(left);
            }
            long taken = 0;
            while (taken < BATCH_BYTES && !waiting.isEmpty()) {
                P next = waiting.remove();
                batch.add(next);
                taken += decider.weightBytes(next);
            }
            waitingBytes -= taken;
            busy = !batch.isEmpty();
            hasRoom.signalAll();
            return !closed || !batch.isEmpty();
        } catch (InterruptedException e) {
            return true; // Only closing stops this thread.
        } finally {
            lock.unlock();
        }
    }

    private void awaitWork() {
        lock.lock();
        try {
            while (waiting.isEmpty() && !closed) {
                hasWork.awaitUninterruptibly();
            }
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
