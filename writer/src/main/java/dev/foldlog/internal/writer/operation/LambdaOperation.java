package dev.foldlog.internal.writer.operation;

import dev.foldlog.internal.writer.edit.DocumentEditor;
import java.util.List;

/** Gives an operation that is a mere function its {@link Operation#asked}. */
public record LambdaOperation(List<?> asked, Operation body) implements Operation {
    @Override
    public Result apply(DocumentEditor document, long nowMillis) {
        return body.apply(document, nowMillis);
    }
}
