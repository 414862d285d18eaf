package dev.foldlog.internal.writer.operation;

import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step of a transaction, such as a put or a claim. The values that it holds are valid, compact JSON.
 *
 * <p>To add an operation:
 * <ol>
 * <li>Write a record that implements this interface, in this package or, for queues, in {@code writer.queue}.
 *     {@link Merge} is a short example, and {@link Increment} one with a result. Check its arguments when it is made,
 *     so that bad input never takes the lock.
 * <li>Implement {@link #apply} and {@link #asked}. If it holds a value, implement {@link #weightBytes} too.
 * <li>Choose the {@link Cause} that the history shows for its events, or add one, and check what the methods of
 *     {@code Cause} say about it. The log stores only the resulting puts and deletes, so readers need no other change.
 * <li>Return one of the records in {@link Result}. For any but {@code Done}, {@code Absent} and {@code Read}, implement
 *     {@link #recall}. A new kind of result gives its stored form in {@link Result#json}.
 * <li>Offer it to users, through the public API, the protocol and the command line; docs/architecture.md lists the
 *     files.
 * </ol>
 *
 * <p>{@link #blindEvent} and {@link #blindResult} only make an operation faster, and most operations leave them alone.
 */
public interface Operation {
    /**
     * Reads and changes the document, or throws to refuse the whole transaction.
     *
     * <p>This runs under the append lock, so it must be quick and must not call users' code. It may run more than once
     * for one request, so it must change nothing but {@code document}, and must take the time from {@code nowMillis}.
     */
    Result apply(DocumentEditor document, long nowMillis);

    /**
     * Returns the operation's only event if the layout is enough to know it, or else null. Such a <em>blind</em> write
     * is encoded on the caller's thread, and is committed without {@link #apply} and without loading any records.
     */
    default @Nullable Event blindEvent(Layout layout) {
        return null;
    }

    /** Returns the result that goes with {@link #blindEvent}. */
    default Result blindResult() {
        return new Result.Done();
    }

    /**
     * Returns what the caller asked for. Its digest tells a repeated request from a different one with the same id.
     *
     * <p>The list holds the name of the operation and then its arguments, as strings, numbers, pointers, receipts, JSON
     * bytes, nulls or lists of these. Leave out what may differ in an honest retry: generated keys, readings of the
     * clock, and conditions, since the retry may have read a newer version. An operation that only checks gives an
     * empty list.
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

    /** Returns about how many bytes of values the operation holds. This counts towards the limit on a transaction. */
    default int weightBytes() {
        return 0;
    }
}
