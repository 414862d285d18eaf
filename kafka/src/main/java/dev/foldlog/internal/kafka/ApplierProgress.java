package dev.foldlog.internal.kafka;

import java.util.Optional;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** How far an {@link Applier} has come, for the threads that wait on it. Thread-safe. */
final class ApplierProgress {
    /**
     * A point up to which the copy is known to agree with the topic, and is on disk.
     *
     * @param offset the offset of the next message to read
     * @param tie names the message that took the log to {@code seq}
     */
    record Reached(long offset, Tie tie, long seq) {}

    /** Guards every change of the fields below. The volatile ones may be read without it. */
    private final ReentrantLock lock = new ReentrantLock();

    private final Condition changed = lock.newCondition();

    /** Null until the copy has been checked against the topic, and again whenever a new check is due. */
    private volatile @Nullable Reached reached;

    private boolean doubted;
    private volatile @Nullable RuntimeException setback;
    private long setbacks;
    private volatile @Nullable RuntimeException end;

    /** Makes waiters wait for a check that begins after this call. */
    void doubt() {
        update(() -> {
            doubted = true;
            reached = null;
        });
    }

    void beginCheck() {
        update(() -> {
            doubted = false;
            reached = null;
        });
    }

    /** Notes a new point, and wakes the waiters. If a new check is due, it notes nothing and returns false. */
    boolean advance(Reached now) {
        lock.lock();
        try {
            if (!doubted) {
                setback = null;
                reached = now;
                changed.signalAll();
            }
            return !doubted;
        } finally {
            lock.unlock();
        }
    }

    /**
     * Notes a failure that may be temporary. If {@code failsWaiters} is set, the threads that are waiting fail now
     * instead of at their timeout.
     */
    void setBack(RuntimeException problem, boolean failsWaiters) {
        update(() -> {
            setback = problem;
            setbacks += failsWaiters ? 1 : 0;
        });
    }

    void end(RuntimeException reason) {
        update(() -> end = reason);
    }

    void requireLive() {
        RuntimeException reason = end;
        if (reason != null) {
            throw reason;
        }
    }

    /** Returns the permanent or temporary failure that stops the applier, if there is one. */
    Optional<RuntimeException> problem() {
        return Optional.ofNullable(end != null ? end : setback);
    }

    Optional<Reached> reached() {
        return Optional.ofNullable(reached);
    }

    /**
     * Returns a point that is far enough, or null at the deadline. An interrupt does not end the wait, and stays set.
     */
    @Nullable
    Reached await(Predicate<Reached> farEnough, long deadlineNanos) {
        boolean interrupted = Thread.interrupted();
        lock.lock();
        try {
            long earlierSetbacks = setbacks;
            while (reached == null || !farEnough.test(reached)) {
                requireLive();
                if (setbacks != earlierSetbacks && setback != null) {
                    throw setback;
                }
                if (deadlineNanos - System.nanoTime() <= 0) {
                    return null;
                }
                try {
                    changed.awaitNanos(deadlineNanos - System.nanoTime());
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
            return reached;
        } finally {
            lock.unlock();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void update(Runnable change) {
        lock.lock();
        try {
            change.run();
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }
}
