package dev.foldlog.internal.log.transaction;

import java.util.Locale;

/**
 * Why an event was logged. The history shows it as the event's {@code op}. Folding ignores it, since a put or a delete
 * says all that happened.
 */
public enum Cause {
    PUT,
    DELETE,
    MERGE,
    PATCH,
    INCREMENT,
    REVERT,
    /** The file became a store. */
    ADOPT,
    /** The store's settings were declared. */
    INIT,
    /** A record's value was turned into a collection, so that its parts can be written one by one. */
    SPLIT,
    /** A new, empty collection was created. */
    CREATE,
    /** An array's items got their keys from another field. */
    REKEY,
    /** A record got another place in the file. */
    MOVE,
    ENQUEUE,
    CLAIM,
    ACK,
    NACK,
    RELEASE,
    EXTEND,
    REDRIVE,
    /** A worker changed its own queue item with {@code update}, which must not make the item run again. */
    UPDATE,
    /** A queue's settings were changed. */
    QUEUE,
    /** A follower's cursor was moved. */
    CURSOR,
    /** The reply to a request with an id was stored. */
    REMEMBER,
    /** A person or another program changed the file. */
    EDIT,
    /** An edit changed only how a value is written, such as its indent. */
    RESPELL,
    /** A conflict was settled in favour of the edit. */
    ACCEPT,
    /** A conflict was settled in favour of the log. */
    DISMISS,
    /** A write that a Kafka topic had lost was made again. */
    REDO,
    REPAIR,
    ERASE,
    PRUNE;

    private final String word = name().toLowerCase(Locale.ROOT);

    /** Returns the name that the log stores and the history shows. */
    public String word() {
        return word;
    }

    /** Returns whether the event only changes how the document is divided into collections and records. */
    public boolean onlyRestructures() {
        return this == SPLIT || this == CREATE || this == REKEY;
    }

    /** Returns whether the event comes from an operation that needs a queue item's receipt. */
    public boolean needsReceipt() {
        return this == ACK || this == NACK || this == RELEASE || this == EXTEND;
    }

    /**
     * Returns whether the event amends a record's value instead of replacing it, or only prepares for such a change by
     * creating a collection or moving a record. Any other write to a claimed queue item makes that item run again.
     */
    public boolean amendsValue() {
        return this == MERGE || this == PATCH || this == INCREMENT || this == CREATE || this == MOVE;
    }
}
