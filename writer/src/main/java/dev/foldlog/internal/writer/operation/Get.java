package dev.foldlog.internal.writer.operation;

import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import java.util.List;

/** Reads a record inside a transaction, and so sees the writes of the operations before it. */
public record Get(Target target) implements Operation {
    @Override
    public List<?> asked() {
        return List.of("get", target.collection(), target.key());
    }

    @Override
    public Result apply(DocumentEditor document, long nowMillis) {
        Entry entry = document.get(target.collection(), target.key());
        return entry == null ? new Result.Absent() : new Result.Read(entry.value(), entry.version());
    }
}
