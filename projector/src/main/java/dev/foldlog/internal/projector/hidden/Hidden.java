package dev.foldlog.internal.projector.hidden;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Every hidden collection: foldlog's own bookkeeping, which is in the log like any record but is never published. The
 * name of each starts with {@code $}, which no JSON Pointer does. docs/format.md says what their values hold.
 *
 * <p>To add one, list it here with the way in which it can mention a record, so that erasing that record reaches it.
 */
public enum Hidden {
    /** Where each collection sits in the file, and how it is written. */
    LAYOUT(Event.LAYOUT, Mention.POINTER_IN_KEY),
    /** Events about the log itself: gaps, prunes and erasures. */
    HISTORY(Event.HISTORY, Mention.NONE),
    /** The places of the records that were moved, or inserted before others. Each collection has its own. */
    ORDER("$order", Mention.KEY_OF_RECORD),
    /** The next key that each array will generate. */
    COUNTERS("$counters", Mention.POINTER_IN_KEY),
    /** The number after each array's highest deleted key. */
    RETIRED("$retired", Mention.NUMBER_AFTER_KEY),
    /** Which item was last written through each path that holds an array index. */
    INDEXED("$indexed", Mention.POINTER_IN_VALUE),
    /** The replies to requests with an id. There is one for each day. */
    REPLIES("$requests/", Mention.INSIDE_REPLY),
    /** The list of the days whose replies are kept. */
    REPLY_DAYS("$requests", Mention.POINTER_IN_KEY),
    /** Each queue's settings, and how far its claims have read. */
    QUEUES("$queues", Mention.POINTER_IN_KEY),
    /**
     * The tickets of leased and delayed items. A ticket is a queue's state for one item. A queue has one numbered lane
     * for each length of wait.
     */
    LANE("$lane", Mention.KEY_OF_RECORD),
    /** The tickets of the items that have no attempt left. There is one for each queue. */
    DEAD("$dead", Mention.KEY_OF_RECORD),
    /** The tickets of the items that were acknowledged and kept. There is one for each queue. */
    FINISHED("$finished", Mention.KEY_OF_RECORD),
    /** What outside edits wanted and did not get. */
    CONFLICTS("$conflicts", Mention.INSIDE_CONFLICT),
    /** How far each named follower has read. */
    CURSORS("$cursors", Mention.POINTER_IN_KEY),
    /** What users have declared about the store, and the mark of the last edit that was taken in. */
    SETTINGS("$settings", Mention.POINTER_IN_KEY),
    /** The transactions that a Kafka topic had lost, and that were made again. */
    REDONE("$redone", Mention.POINTER_IN_KEY);

    /** How a hidden collection can reveal a record's key or value, which decides what an erasure does to it. */
    public enum Mention {
        /** It holds only seqs and digests, and is never erased. */
        NONE,
        /**
         * Its name ends in a collection's pointer, and its keys are that collection's. The record's events are erased.
         */
        KEY_OF_RECORD,
        /** A key may be the pointer of a collection inside the record. Such events are erased. */
        POINTER_IN_KEY,
        /** A value may hold the pointer of a collection inside the record. Such events are erased. */
        POINTER_IN_VALUE,
        /** Like {@link #POINTER_IN_KEY}. Also, a value may be the record's key plus one, and is then rounded up. */
        NUMBER_AFTER_KEY,
        /** A request id may hold the key, and a reply the value. The id becomes a digest, and the reply is emptied. */
        INSIDE_REPLY,
        /**
         * A conflict about the record is erased. A conflict about a value that contains the record has the record taken
         * out of it.
         */
        INSIDE_CONFLICT
    }

    private static final List<Hidden> ALL = List.of(values());

    private final String collection;
    private final Mention mention;

    Hidden(String collection, Mention mention) {
        this.collection = collection;
        this.mention = mention;
    }

    /** Returns the kind of hidden collection that has this name, or null for a collection of the document. */
    public static @Nullable Hidden of(String collection) {
        if (collection.startsWith("$")) {
            for (Hidden hidden : ALL) {
                if (collection.startsWith(hidden.collection)) {
                    return hidden;
                }
            }
        }
        return null;
    }

    /** Returns the name in the log. For a kind that has several collections, it is the prefix of their names. */
    public String collection() {
        return collection;
    }

    /** Returns the name of this kind's hidden collection for the collection at {@code pointer}. */
    public String forCollection(String pointer) {
        return collection + pointer;
    }

    /** Returns the event that sets a record of this hidden collection. */
    public Event put(Cause cause, String key, Json value) {
        return Event.put(cause, collection, key, value.toBytes());
    }

    /** Returns the name of one of a queue's lanes. */
    public static String lane(int number, String pointer) {
        return LANE.collection + number + pointer;
    }

    /** Returns the pointer that ends the name of a collection with {@link Mention#KEY_OF_RECORD}. */
    public static String ownerOf(String collection) {
        int slash = collection.indexOf('/');
        return slash < 0 ? "" : collection.substring(slash);
    }

    public Mention mention() {
        return mention;
    }

    /** Returns whether this is part of a queue's bookkeeping. */
    public boolean belongsToQueues() {
        return this == QUEUES || this == LANE || this == DEAD || this == FINISHED;
    }
}
