package dev.foldlog.internal.queue;

import dev.foldlog.internal.document.Document;
import dev.foldlog.internal.json.Pointer;
import dev.foldlog.internal.operation.Operation;
import dev.foldlog.internal.operation.Result;

/**
 * Says that the transaction's put of a record was computed from its value, as that of an {@code update} is. If the record
 * is an item that is being worked on, the put is then a note on it, and not new work.
 */
public record Amendment(Pointer collection, String key) implements Operation {
    /** Files the ticket again as it is, which {@link QueueUpkeep} takes for the mark of a worker. */
    @Override
    public Result apply(Document document, long nowMillis) {
        String pointer = document.find(collection);
        if (pointer == null) {
            return Result.DONE;
        }
        for (ItemName name : ItemName.holding(
                pointer,
                document.storedKey(pointer, key),
                each -> document.view().get(Ledger.QUEUES, each) != null)) {
            Ledger ledger = new Ledger(document, name.pointer(), "update");
            Ledger.Filed filed = ledger.find(name.key());
            if (filed != null && ledger.laneOf(filed) != null) {
                ledger.file(name.key(), filed.place(), filed.ticket());
            }
        }
        return Result.DONE;
    }
}
