package dev.foldlog.internal.compactor.redact;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.archive.Base;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.LoggedTransaction;
import dev.foldlog.internal.log.transaction.TransactionDecoder;
import dev.foldlog.internal.projector.history.History;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads every event up to a seq, first those of the base that replaces pruned history and then those of the log.
 * Nothing is cached: each {@link #forEach} reads them again.
 */
public record PastEvents(LogReader log, long baseSeq, long lastSeq) {
    private static final long INDEX_BITS = 0xffffffffL;

    /**
     * One event, and where it is.
     *
     * @param index its place in its transaction
     * @param at its moment, which orders all events. The upper 32 bits count the transactions before it, and the lower
     *     32 are its index, except for bookkeeping that a rekeying deletes.
     */
    public record Logged(boolean inBase, long seq, int index, long at, Event event) {
        /** Returns the pointer of the event's record. */
        String pointer() {
            return Pointer.child(event.collection(), event.key());
        }
        /** Returns the last moment of the event's transaction. */
        long transactionEnd() {
            return at | INDEX_BITS;
        }

        /** Returns the JSON that a put gives, or null for any other event and for a collection. */
        @Nullable
        Json value() {
            byte[] value = event.kind() == Event.Kind.PUT ? Spelling.compactOf(event.value()) : null;
            return value == null ? null : Json.of(value);
        }
    }

    public void forEach(Consumer<Logged> action) throws IOException {
        long[] count = {0};
        if (baseSeq > 0) {
            TransactionDecoder decoder = new TransactionDecoder();
            try (Base.Reader base = new Base.Reader(log.directory(), baseSeq)) {
                for (Frame frame = base.nextFrame(); frame != null; frame = base.nextFrame()) {
                    frame.forEachTransaction(decoder, 0, transaction -> visit(true, count[0]++, transaction, action));
                }
            }
        }
        try (History.TransactionReader reader = new History(log).after(baseSeq)) {
            reader.readTo(lastSeq, transaction -> visit(false, count[0]++, transaction, action));
        }
    }

    private static void visit(boolean inBase, long number, LoggedTransaction transaction, Consumer<Logged> action) {
        int oldKeysEnd = -1;
        for (int index = 0; index < transaction.events().size(); index++) {
            Event event = transaction.events().get(index);
            boolean deletes = event.kind() == Event.Kind.DELETE;
            if (deletes && !event.hidden() && event.cause() == Cause.REKEY) {
                oldKeysEnd = index;
            }
            // A rekeying deletes the bookkeeping of the old keys after it has started the new era. Those deletions get
            // the moment at which the last old key was deleted, so that their keys are read in the old era.
            int moment = deletes && event.hidden() && oldKeysEnd >= 0 ? oldKeysEnd : index;
            action.accept(new Logged(inBase, transaction.seq(), index, number << Integer.SIZE | moment, event));
        }
    }
}
