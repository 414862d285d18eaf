package dev.foldlog;

import java.time.Duration;
import java.util.Optional;

/**
 * How many items of a queue are in each state.
 *
 * @param finished kept by an ack, or not ready by the rule
 * @param oldestAge of the oldest item that is ready
 * @param attempts how many an item gets
 * @param readyWhen the rule, as {@code FIELD=VALUE}
 */
public record QueueStatus(
        String collection,
        long ready,
        long leased,
        long delayed,
        long dead,
        long finished,
        Optional<Duration> oldestAge,
        long attempts,
        Optional<String> readyWhen) {}
