package dev.foldlog.internal.writer.queue;

import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Result;
import dev.foldlog.internal.writer.operation.Target;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Declares that this transaction computed its puts of some records from their old values, as {@code update} does. If
 * such a record is a queue item that is being worked on, the put is then a note and not new work: see
 * {@link QueueUpkeep}. This operation must come after the puts, because they may create the records' collections.
 *
 * @param amended the records that were computed from their old values
 * @param replaced the records that were overwritten outright. An item that is or holds one of these is new work, even
 *     if it was also amended.
 */
public record Amendment(List<Target> amended, List<Target> replaced) implements Operation {
    /**
     * Writes each item's ticket again unchanged. {@link QueueUpkeep} takes any write along with the ticket as a note.
     */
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
        return new Result.Done();
    }

    private static Set<ItemName> itemsHolding(Document document, List<Target> records) {
        Set<ItemName> items = new LinkedHashSet<>();
        for (Target record : records) {
            String pointer = document.find(record.collection());
            if (pointer != null) {
                String key = document.storedKey(pointer, record.key());
                items.addAll(ItemName.holding(pointer, key, each -> Ledger.exists(document.view(), each)));
            }
        }
        return items;
    }
}
