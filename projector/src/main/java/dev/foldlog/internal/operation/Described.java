package dev.foldlog.internal.operation;

import dev.foldlog.internal.document.Document;
import java.util.List;

/** Gives an operation that is a mere function its {@link Operation#asked}. */
public record Described(List<?> asked, Operation operation) implements Operation {
    @Override
    public Result apply(Document document, long nowMillis) {
        return operation.apply(document, nowMillis);
    }
}
