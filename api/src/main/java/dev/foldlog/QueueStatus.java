package dev.foldlog;

import java.time.Duration;
import java.util.Optional;

/**
 * How many items of a queue are in each state.
 *
 * @param finished the items that an ack has kept, and those that do not match the {@code readyWhen} rule
 * @param oldestAge the age of the oldest item that is ready
 * @param attempts how many attempts an item gets before it is dead
 * @param readyWhen the rule that an item must match to be claimed, as {@code FIELD=VALUE}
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
