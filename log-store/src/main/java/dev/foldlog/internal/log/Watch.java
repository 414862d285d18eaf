package dev.foldlog.internal.log;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Waits for the log to grow. Nothing wakes a process when shared memory changes, so this polls. The pauses are short at
 * first and grow with the wait, so that an idle store costs almost nothing.
 */
public final class Watch {
    private static final long SHORTEST_PAUSE_NANOS = 200_000;
    private static final long LONGEST_PAUSE_NANOS = 18_000_000;

    private Watch() {}

    /**
     * Returns the visible seq once it is past {@code seq}, the time is up, {@code stopped} says so, or the thread is
     * interrupted.
     */
    public static long awaitBeyond(LogReader log, long seq, Duration limit, BooleanSupplier stopped) {

        long limitNanos = TimeUnit.NANOSECONDS.convert(limit);
        for (long start = System.nanoTime(); ; ) {
            long visible = log.visibleSeq();
            long waited = System.nanoTime() - start;
            if (visible > seq
                    || waited >= limitNanos
                    || stopped.getAsBoolean()
                    || Thread.currentThread().isInterrupted()) {
                return visible;
            }
            LockSupport.parkNanos(Math.min(
                    limitNanos - waited, Math.min(LONGEST_PAUSE_NANOS, Math.max(SHORTEST_PAUSE_NANOS, waited / 50))));
        }
    }
}
