package dev.foldlog.internal.writer.operation;

import dev.foldlog.internal.writer.edit.DocumentEditor;

/** Refuses the transaction unless a record has the target's version. Version 0 demands that there is no record. */
public record Check(Target target) implements Operation {
    @Override
    public Result apply(DocumentEditor document, long nowMillis) {
        target.checkVersion(document);
        return new Result.Done();
    }
}
