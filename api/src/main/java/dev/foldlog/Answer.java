package dev.foldlog;

import java.util.List;

/** What one {@link Step} has to tell. Each step's description says which kind it gives; the rest give {@link Done}. */
public sealed interface Answer {
    /** The step took effect. Any step gives this in the repeat of a request whose first answers have been erased. */
    record Done() implements Answer {}

    /** There was nothing to read, delete or change. */
    record Missing() implements Answer {}

    /** A record, with its value as JSON. */
    record Found(byte[] value, long version) implements Answer {}

    /**
     * What a write with a {@link Precondition} found and left.
     *
     * @param version of the record afterwards, or 0 if it was deleted
     */
    record Written(boolean existed, long version) implements Answer {}

    /** The number that an increment left, as the JSON that was stored. */
    record Sum(String number) implements Answer {}

    /** An item's key. Nothing was {@code added} if the queue had that key already. */
    record Queued(String key, boolean added) implements Answer {}

    /**
     * The items that a claim leased, oldest first, with their values as JSON.
     *
     * @param mayGetMore if there are none, whether items are leased or delayed, and so may become ready without another write
     */
    record Claims(List<Claimed<byte[]>> items, boolean mayGetMore) implements Answer {}

    /** How many dead items got their attempts again. */
    record Redrove(long count) implements Answer {}
}
