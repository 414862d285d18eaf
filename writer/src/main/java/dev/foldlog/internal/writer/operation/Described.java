package dev.foldlog.internal.writer.operation;

import dev.foldlog.internal.writer.edit.DocumentEditor;
import java.util.List;

/** Gives an operation that is a mere function its {@link Operation#asked}. */
public record Described(List<?> asked, Operation operation) implements Operation {
    @Override
    public Result apply(DocumentEditor document, long nowMillis) {
        return operation.apply(document, nowMillis);
    }

    @Override
    public Result recall(StoredResult stored) {
        return operation.recall(stored);
    }
}
