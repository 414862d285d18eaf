package dev.foldlog.internal.lock;

import dev.foldlog.error.LockTimeoutException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** One bounded wait. It polls quickly at first, because most locks are held for microseconds. */
public final class Patience {
    private static final long SHORTEST_PAUSE_NANOS = 10_000;
    private static final long LONGEST_PAUSE_NANOS = 5_000_000;

    private final long startNanos = System.nanoTime();
    private final Duration limit;

    public Patience(Duration limit) {
        this.limit = limit;
    }

    public Duration waited() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }

    /** Pauses, or returns false if the time is up. An interrupt does not end the wait, and stays set. */
    public boolean pause() {
        Duration waited = waited();
        if (waited.compareTo(limit) >= 0) {
            return false;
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
