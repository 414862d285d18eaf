package dev.foldlog.internal.operation;

import dev.foldlog.internal.document.Document;

/** Refuses the transaction unless a record is at a version, or absent. */
public record Check(Target target) implements Operation {
    @Override
    public Result apply(Document document, long nowMillis) {
        target.checkVersion(document);
        return Result.DONE;
    }
}
