package dev.foldlog.internal.operation;

import dev.foldlog.internal.document.Document;
import dev.foldlog.internal.layout.Layout;
import dev.foldlog.internal.transaction.Event;
import org.jspecify.annotations.Nullable;

/** One step of a transaction. Values are valid, compact JSON. */
public interface Operation {
    /** Applies the step, or throws to refuse the whole transaction. */
    Result apply(Document document, long nowMillis);

    /** Returns the step's event if the layout alone decides it, or null. */
    default @Nullable Event blindEvent(Layout layout) {
        return null;
    }

    default Result blindResult() {
        return Result.DONE;
    }

    /** Returns about how much memory the step holds. */
    default int weightBytes() {
        return 0;
    }
}
