package dev.foldlog.internal.writer.queue;

import dev.foldlog.internal.projector.document.Document;

import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Result;
import dev.foldlog.internal.writer.operation.Target;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Says that the transaction's puts of some records were computed from their values, as that of an {@code update} is. To an
 * item that is being worked on, such a put is a note, and not new work. It comes after the puts, which may make their
 * collections.
 *
 * @param replaced records that were written without regard to their values; an item that holds one is new work even so
 */
public record Amendment(List<Target> amended, List<Target> replaced) implements Operation {
    /** Files each ticket again as it is, which {@link QueueUpkeep} takes for the mark of a worker. */
    @Override
    public Result apply(DocumentEditor document, long nowMillis) {
        Set<ItemName> items = itemsHolding(document, amended);
        items.removeAll(itemsHolding(document, replaced));
        for (ItemName name : items) {
            LedgerEditor ledger = new LedgerEditor(document, name.pointer(), Cause.UPDATE);
            Ledger.Filed filed = ledger.find(name.key());
            if (filed != null && ledger.laneOf(filed) != null) {
                ledger.file(name.key(), filed.place(), filed.ticket());
            }
        }
        return Result.DONE;
    }

    private static Set<ItemName> itemsHolding(Document document, List<Target> records) {
        Set<ItemName> items = new LinkedHashSet<>();
        for (Target record : records) {
            String pointer = document.find(record.collection());
            if (pointer != null) {
                items.addAll(ItemName.holding(
                        pointer,
                        document.storedKey(pointer, record.key()),
                        each -> Ledger.exists(document.view(), each)));
            }
        }
        return items;
    }
}
