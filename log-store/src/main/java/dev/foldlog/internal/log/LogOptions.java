package dev.foldlog.internal.log;

import dev.foldlog.internal.disk.Disk;
import java.time.Clock;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * How one handle uses a log.
 *
 * @param durable whether replies wait for the fsync of what they rest on
 * @param timeout how long to wait for a lock
 * @param segmentBytes the size at which a segment is sealed
 */
public record LogOptions(
        boolean durable, Duration timeout, long segmentBytes, Disk disk, Clock clock, Consumer<String> warnings) {
    /** Small enough that Chronicle never needs a second index page, which a dead writer's debris could poison. */
    public static final long SEGMENT_BYTES = 64L << 20;

    public static final Duration TIMEOUT = Duration.ofSeconds(30);

    public static LogOptions defaults(Consumer<String> warnings) {
        return new LogOptions(true, TIMEOUT, SEGMENT_BYTES, new Disk(), Clock.systemUTC(), warnings);
    }
}
