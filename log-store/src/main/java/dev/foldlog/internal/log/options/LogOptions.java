package dev.foldlog.internal.log.options;

import dev.foldlog.internal.log.disk.Disk;
import java.time.Clock;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * How one handle uses a log.
 *
 * @param durable whether a reply waits until the log that it depends on is on disk
 * @param timeout how long to wait for a lock
 * @param segmentBytes the size at which a segment is sealed
 */
public record LogOptions(
        boolean durable,
        Duration timeout,
        long segmentBytes,
        Disk disk,
        Clock clock,
        Consumer<String> warnings,
        Progress progress) {
    /** Is told how far a long read has got. */
    public interface Progress {
        Progress NONE = (done, total) -> {};

        void reached(long done, long total);
    }

    /** Small enough that Chronicle never needs a second index page, which a dead writer's debris could poison. */
    public static final long SEGMENT_BYTES = 64L << 20;

    public static final Duration TIMEOUT = Duration.ofSeconds(30);

    public static LogOptions defaults(Consumer<String> warnings) {
        return new LogOptions(true, TIMEOUT, SEGMENT_BYTES, new Disk(), Clock.systemUTC(), warnings, Progress.NONE);
    }

    /** Returns the options of a writer whose first turn seals the newest segment, unless that is empty. */
    public LogOptions sealing() {
        return new LogOptions(true, timeout, 1, disk, clock, warnings, progress);
    }
}
