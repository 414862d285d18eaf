package dev.foldlog.internal.api.store;

import java.time.Duration;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Lines up the threads that want to change one record, so that they do not make each other run again. A turn only saves
 * work: each commit still checks what it read. So a thread may go out of turn wherever waiting could be a deadlock.
 */
final class Turns {
    /** How long one turn may last before a waiter takes it over. The holder's function may be waiting for that waiter. */
    private static final Duration LONGEST_TURN = Duration.ofSeconds(1);

    /** A thread that has a turn waits for no other, or two that took them in opposite orders would block each other. */
    private static final ThreadLocal<Boolean> HAS_TURN = ThreadLocal.withInitial(() -> false);

    private final ConcurrentMap<Object, Line> lines = new ConcurrentHashMap<>();

    private static final class Line {
        final Semaphore free = new Semaphore(1, true);
        final AtomicReference<@Nullable Turn> holder = new AtomicReference<>();

        /** The turns that are not closed yet. It changes only while the map holds the line's entry. */
        final AtomicInteger members = new AtomicInteger();

        /** Doubles at each takeover, so that functions which are merely slow soon get turns that are long enough. */
        final AtomicLong longestNanos = new AtomicLong(LONGEST_TURN.toNanos());

        volatile Update.@Nullable Sent lastSent;
    }

    /** One thread's place in a line. */
    final class Turn implements AutoCloseable {
        private final @Nullable Object name;
        private final Line line;
        private long waitedNanos;

        private Turn(@Nullable Object name, Line line) {
            this.name = name;
            this.line = line;
        }

        long waitedNanos() {
            return waitedNanos;
        }

        boolean isAlone() {
            return line.members.get() <= 1;
        }

        /** Returns the update that an earlier turn handed on, if any. */
        Update.@Nullable Sent lastSent() {
            return line.lastSent;
        }

        /** Lets the next thread go on from an update that is not yet decided. */
        void handOn(Update.Sent sent) {
            line.lastSent = sent;
            pass();
        }

        /** Lets the next thread go. */
        void pass() {
            if (line.holder.compareAndSet(this, null)) {
                line.free.release();
            }
        }

        private void await() {
            long startNanos = System.nanoTime();
            boolean interrupted = false;
            while (true) {
                Turn seen = line.holder.get();
                try {
                    if (line.free.tryAcquire(line.longestNanos.get(), TimeUnit.NANOSECONDS)) {
                        line.holder.set(this);
                        break;
                    }
                    if (seen != null && line.holder.compareAndSet(seen, this)) {
                        line.longestNanos.updateAndGet(nanos -> 2 * nanos);
                        break;
                    }
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
            waitedNanos = System.nanoTime() - startNanos;
        }

        @Override
        public void close() {
            if (name != null) {
                pass();
                HAS_TURN.set(false);
                lines.compute(name, (same, present) -> line.members.decrementAndGet() == 0 ? null : line);
            }
        }
    }

    /** Waits for a turn in the line of that name. An interrupt does not end the wait, and stays set. */
    Turn take(Object name) {
        if (HAS_TURN.get()) {
            return outOfLine();
        }
        Turn turn = new Turn(name, lines.compute(name, (same, present) -> {
            Line line = present != null ? present : new Line();
            line.members.incrementAndGet();
            return line;
        }));
        turn.await();
        HAS_TURN.set(true);
        return turn;
    }

    /** Returns a turn that waits for nobody, and for which nobody waits. */
    Turn outOfLine() {
        return new Turn(null, new Line());
    }
}
