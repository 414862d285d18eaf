package dev.foldlog.internal.writer.operation;

import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import java.util.Arrays;
import java.util.List;

/** Sets a record in a hidden collection. Nothing is written if the record already has that value. */
public record SetHidden(Cause cause, String collection, String key, byte[] value) implements Operation {

    @Override
    public List<?> asked() {
        return List.of(cause.word(), collection, key, value);
    }

    @Override
    public Result apply(DocumentEditor document, long nowMillis) {
        Entry old = document.view().get(collection, key);
        if (old == null || !Arrays.equals(old.value(), value)) {
            document.add(Event.put(cause, collection, key, value));
        }
        return new Result.Done();
    }
}
