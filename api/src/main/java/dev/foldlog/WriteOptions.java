package dev.foldlog;

import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.request.Request;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The options of a write: its actor, note and request id, and whether it is forced. It is immutable: each method
 * returns a changed copy.
 */
public final class WriteOptions {
    private static final WriteOptions NONE = new WriteOptions(null, null, null, false);

    private final @Nullable String actor;
    private final @Nullable String note;
    private final @Nullable String id;
    private final boolean forced;

    private WriteOptions(@Nullable String actor, @Nullable String note, @Nullable String id, boolean forced) {
        this.actor = actor;
        this.note = note;
        this.id = id;
        this.forced = forced;
    }

    /** Returns the defaults: the store's actor, no note and no id. */
    public static WriteOptions none() {
        return NONE;
    }

    /** Sets who the history says made the write. */
    public WriteOptions actor(String actor) {
        return new WriteOptions(actor, note, id, forced);
    }

    /** Sets a remark for the history. */
    public WriteOptions note(String note) {
        return new WriteOptions(actor, note, id, forced);
    }

    /**
     * Names the request, which makes it safe to repeat: for at least 24 hours, in any process, the same request with
     * this id gets the reply of the first request and writes nothing. A different request with the same id is refused
     * with an {@link dev.foldlog.error.InvalidInputException}. Functions cannot be compared, so two calls of
     * {@code update} count as the same request if they have the same collection and key, and any two calls of
     * {@code transact} do. So give each write its own id.
     */
    public WriteOptions requestId(String id) {
        return new WriteOptions(actor, note, id, forced);
    }

    /** Allows replacing or deleting a record that is itself a collection with records in it. */
    public WriteOptions force() {
        return new WriteOptions(actor, note, id, true);
    }

    /** Returns these options, with whatever {@code later} sets in place of their own. */
    WriteOptions and(WriteOptions later) {
        return new WriteOptions(
                later.actor != null ? later.actor : actor,
                later.note != null ? later.note : note,
                later.id != null ? later.id : id,
                forced || later.forced);
    }

    boolean hasId() {
        return id != null;
    }

    boolean forced() {
        return forced;
    }

    Request request(List<Operation> operations, Origin origin) {
        return new Request(operations, origin.with(actor, note), id);
    }
}
