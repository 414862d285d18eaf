package dev.foldlog.internal.writer.operation;

import dev.foldlog.internal.writer.edit.DocumentEditor;

/** Refuses the transaction unless a record is at a version, or absent. */
public record Check(Target target) implements Operation {
    @Override
    public Result apply(DocumentEditor document, long nowMillis) {
        target.checkVersion(document);
        return Result.DONE;
    }
}
