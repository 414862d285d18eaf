package dev.foldlog.internal.writer.queue;

import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.document.Filter;
import dev.foldlog.internal.projector.entry.Entry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the items of one queue: their values, and whether they pass the queue's readiness rule. */
final class QueueItems {
    private final Document document;
    private final String pointer;
    private final @Nullable Filter rule;

    QueueItems(Document document, String pointer) {
        this.document = document;
        this.pointer = pointer;
        String ready = document.view().layout().readinessRule(pointer);
        this.rule = ready == null ? null : new Filter("", List.of(Filter.condition(ready)));
    }

    boolean isReady(Entry item) {
        return rule == null || rule.keeps(document.readable(pointer, item));
    }

    boolean wasReady(Entry old) {
        return rule == null || rule.keeps(readableBefore(old));
    }

    byte[] value(Entry item) {
        return document.readable(pointer, item).value();
    }

    /** Returns the value of an entry from before this transaction. */
    byte[] oldValue(Entry old) {
        return readableBefore(old).value();
    }

    private Entry readableBefore(Entry old) {
        return new Document(document.base()).readable(pointer, old);
    }

    /**
     * Returns whether the item's value differs from the one that was last claimed. Writes of the current transaction do
     * not count, because a worker may write to its item along with its ack.
     */
    boolean isReplaced(Entry item, Ticket ticket) {
        Entry old = ticket.claimSeq() == document.base().seq() + 1
                ? null
                : document.base().get(pointer, item.key());
        Entry readable = old == null ? document.readable(pointer, item) : readableBefore(old);
        // A version from before the claim spares computing the value's digest.
        return readable.version() >= ticket.claimSeq() && ticket.isForOtherThan(readable.value());
    }
}
