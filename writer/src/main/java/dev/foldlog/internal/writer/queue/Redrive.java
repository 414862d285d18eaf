package dev.foldlog.internal.writer.queue;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Result;
import dev.foldlog.internal.writer.operation.StoredResult;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Gives dead items all their attempts again: those with these keys, or all of them if there are no keys. */
record Redrive(Pointer collection, Set<String> keys) implements Operation {

    @Override
    public List<?> asked() {
        return List.of("redrive", collection, new TreeSet<>(keys));
    }

    @Override
    public Result apply(DocumentEditor document, long nowMillis) {
        List<Entry> items = QueueAdmin.dead(document, collection, nowMillis).stream()
                .map(QueueAdmin.Dead::item)
                .filter(item -> keys.isEmpty() || keys.contains(item.key()))
                .toList();
        if (!items.isEmpty()) {
            LedgerEditor ledger = new LedgerEditor(document, document.create(collection), Cause.REDRIVE);
            items.forEach(item -> ledger.renew(item, nowMillis, 0));
            ledger.save();
        }
        return new Result.Redriven(items.size());
    }

    @Override
    public Result recall(StoredResult stored) {
        Json count = stored.value();
        return count != null && count.text().matches("[0-9]{1,18}")
                ? new Result.Redriven(count.longValue())
                : stored.plain();
    }
}
