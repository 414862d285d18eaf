package dev.foldlog.internal.base.threads;

import dev.foldlog.error.LockTimeoutException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Paces a polling loop, and ends it at a time limit. It polls quickly at first, because most locks are held for
 * microseconds.
 */
public final class Patience {
    /**
     * How long a wait yields the core instead of sleeping. Even the kernel's shortest sleep lasts about as long as an
     * fsync.
     */
    private static final long YIELDING_NANOS = 1_500_000;

    private static final long SHORTEST_PAUSE_NANOS = 50_000;
    private static final long LONGEST_PAUSE_NANOS = 100_000_000;

    /**
     * After this time the pauses grow faster. So long a wait suggests a crowd of waiters, whose polling would take the
     * processor from the lock's holder.
     */
    private static final long CROWDED_NANOS = 50_000_000;

    /** A wait ends after this many times its limit, however often {@link #sawProgress} is called. */
    private static final int MOST_RENEWALS = 10;

    private static final Duration ENDLESS = Duration.ofDays(3650);

    private final long startNanos = System.nanoTime();
    private final long limitNanos;
    private long progressNanos = startNanos;

    public Patience(Duration limit) {
        this.limitNanos = (limit.compareTo(ENDLESS) < 0 ? limit : ENDLESS).toNanos();
    }

    /** Lets the whole duration pass. Unlike a sleep, this is not cut short by an interrupt. */
    public static void waitOut(Duration duration) {
        for (Patience patience = new Patience(duration); patience.pause(); ) {
            Thread.onSpinWait();
        }
    }

    /** Restarts the time limit. Call this when the lock has changed hands, which shows that no holder is stuck. */
    public void sawProgress() {
        progressNanos = System.nanoTime();
    }

    public Duration waited() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }

    /** Returns whether the wait is still in its first moments, in which {@link #pause} yields instead of sleeping. */
    public boolean isYielding() {
        return System.nanoTime() - startNanos < Math.min(YIELDING_NANOS, limitNanos);
    }

    /** Pauses, or returns false if the time is up. An interrupt does not end the wait, and stays set. */
    @SuppressWarnings("ThreadPriorityCheck")
    public boolean pause() {
        long now = System.nanoTime();
        long waitedNanos = now - startNanos;
        long leftNanos = Math.min(limitNanos - (now - progressNanos), MOST_RENEWALS * limitNanos - waitedNanos);
        if (leftNanos <= 0) {
            return false;
        }
        if (isYielding()) {
            Thread.yield();
            return true;
        }
        boolean interrupted = Thread.interrupted();
        long pauseNanos = Math.max(SHORTEST_PAUSE_NANOS, waitedNanos / (waitedNanos < CROWDED_NANOS ? 100 : 10));
        LockSupport.parkNanos(Math.min(Math.min(LONGEST_PAUSE_NANOS, leftNanos), pauseNanos));
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return true;
    }

    public LockTimeoutException timedOut(Path lock, String holder) {
        String seconds = BigDecimal.valueOf(limitNanos / 1_000_000, 3)
                .stripTrailingZeros()
                .toPlainString();
        return new LockTimeoutException("gave up after " + seconds + " s waiting for " + lock + ", " + holder);
    }
}
