package dev.foldlog.internal.writer.operation;

import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One step of a transaction. Values are valid, compact JSON. */
public interface Operation {
    /** Applies the step, or throws to refuse the whole transaction. */
    Result apply(DocumentEditor document, long nowMillis);

    /** Returns the step's event if the layout alone decides it, or null. */
    default @Nullable Event blindEvent(Layout layout) {
        return null;
    }

    default Result blindResult() {
        return Result.DONE;
    }

    /**
     * Returns what the caller asked for, by which a repeat under a request id is known: the kind of step, then its arguments
     * as strings, numbers, pointers, JSON bytes, nulls or lists of these. Nothing that is generated or read from a clock
     * belongs here. Nor do conditions, since a retry may have read a newer version; a step that only checks gives nothing.
     */
    default List<?> asked() {
        return List.of();
    }

    /**
     * Turns a remembered result back into the type that {@link #apply} gives. A result that does not have the expected
     * form must come back as {@link StoredResult#plain}: a store of format 1 cannot tell whether an id was first used
     * for another kind of request.
     */
    default Result recall(StoredResult stored) {
        return stored.plain();
    }

    /** Returns about how much memory the step holds. */
    default int weightBytes() {
        return 0;
    }
}
