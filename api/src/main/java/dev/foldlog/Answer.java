package dev.foldlog;

import java.util.List;

/**
 * The result of one {@link Step}. The method that makes a step says which kind of answer it gives. If it names none,
 * the answer is {@link Ok}.
 */
public sealed interface Answer {
    /**
     * The step took effect. Any step can also give this answer when a request is repeated with its request id, if an
     * erasure has removed the answers that were stored the first time.
     */
    record Ok() implements Answer {}

    /** There was nothing to read, delete or change. */
    record NotThere() implements Answer {}

    /** A record, with its value as JSON. */
    record Found(byte[] value, long version) implements Answer {}

    /**
     * The answer of a write with a {@link Precondition}: whether the record existed before, and its version now.
     *
     * @param version the record's version after the write, or 0 if it was deleted
     */
    record Changed(boolean existed, long version) implements Answer {}

    /** The number after an increment, as the JSON text that was stored. */
    record Total(String number) implements Answer {}

    /** The key of an enqueued item. If the queue had that key already, nothing was added and {@code added} is false. */
    record Queued(String key, boolean added) implements Answer {}

    /**
     * The items that a claim leased, oldest first, with their values as JSON.
     *
     * @param mayGetMore for a claim that got no items: whether the queue has leased or delayed items, which may become
     *     ready without another write
     */
    record Claims(List<Claimed<byte[]>> items, boolean mayGetMore) implements Answer {}

    /** How many dead items were put back in the queue, each with all its attempts. */
    record Redrove(long count) implements Answer {}
}
