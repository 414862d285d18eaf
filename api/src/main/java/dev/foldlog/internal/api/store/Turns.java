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
 * Lines up the threads that want to change one record, so that they do not make each other run again. Taking turns only
 * avoids wasted work. It is not needed for correctness, since each commit still checks what it read. So a thread may
 * skip the line wherever waiting could deadlock.
 */
final class Turns {
    /**
     * How long one turn may last before a waiter takes it over. This breaks the deadlock in which the holder's function
     * waits for that waiter.
     */
    private static final Duration LONGEST_TURN = Duration.ofSeconds(1);

    /**
     * Whether this thread has a turn. If so it never waits for a second, because two threads that took two turns in
     * opposite orders would block each other.
     */
    private static final ThreadLocal<Boolean> HAS_TURN = ThreadLocal.withInitial(() -> false);

    private final ConcurrentMap<Object, Line> lines = new ConcurrentHashMap<>();

    private static final class Line {
        final Semaphore free = new Semaphore(1, true);
        final AtomicReference<@Nullable Turn> holder = new AtomicReference<>();

        /**
         * How many turns in this line are not closed yet. It changes only inside the map's {@code compute} for this
         * line.
         */
        final AtomicInteger members = new AtomicInteger();

        /**
         * How long a turn in this line may last. It doubles at each takeover, so that functions which are merely slow
         * soon get turns that are long enough.
         */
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

        /** Ends this turn, and leaves the next thread an update that is submitted but not yet decided, to build on. */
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
