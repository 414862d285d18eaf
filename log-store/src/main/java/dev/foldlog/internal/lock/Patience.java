package dev.foldlog.internal.lock;

import dev.foldlog.error.LockTimeoutException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** One bounded wait. It polls quickly at first, because most locks are held for microseconds. */
public final class Patience {
    /** The kernel's shortest sleep is about as long as an fsync, so a wait starts by giving the core to others. */
    private static final long YIELDING_NANOS = 1_500_000;

    private static final long SHORTEST_PAUSE_NANOS = 50_000;
    private static final long LONGEST_PAUSE_NANOS = 5_000_000;

    private final long startNanos = System.nanoTime();
    private final Duration limit;

    public Patience(Duration limit) {
        this.limit = limit;
    }

    public Duration waited() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }

    /** Returns whether the wait is still short enough that its holder need not be suspected of being dead. */
    public boolean isYoung() {
        return System.nanoTime() - startNanos < Math.min(YIELDING_NANOS, limit.toNanos());
    }

    /** Pauses, or returns false if the time is up. An interrupt does not end the wait, and stays set. */
    @SuppressWarnings("ThreadPriorityCheck")
    public boolean pause() {
        Duration waited = waited();
        if (waited.compareTo(limit) >= 0) {
            return false;
        }
        if (isYoung()) {
            Thread.yield();
            return true;
        }
        boolean interrupted = Thread.interrupted();
        LockSupport.parkNanos(Math.min(LONGEST_PAUSE_NANOS, Math.max(SHORTEST_PAUSE_NANOS, waited.toNanos() / 100)));
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return true;
    }

    public LockTimeoutException timedOut(Path lock, String holder) {
        String seconds =
                BigDecimal.valueOf(limit.toMillis(), 3).stripTrailingZeros().toPlainString();
        return new LockTimeoutException("gave up after " + seconds + " s waiting for " + lock + ", " + holder);
    }
}
