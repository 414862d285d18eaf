package dev.foldlog.internal.writer.operation;

import dev.foldlog.internal.writer.edit.DocumentEditor;
import java.util.List;

/**
 * An operation that is written as a lambda, together with the {@link Operation#asked} that a lambda cannot give. Its
 * result must be one that needs no {@link Operation#recall}.
 */
public record LambdaOperation(List<?> asked, Operation body) implements Operation {
    @Override
    public Result apply(DocumentEditor document, long nowMillis) {
        return body.apply(document, nowMillis);
    }
}
