package dev.foldlog.server;

import dev.foldlog.internal.writer.operation.StoredResult;

import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Result;
import dev.foldlog.internal.writer.operation.Target;
import java.util.List;

/**
 * A change to a record under HTTP's conditions. Its result says whether the record was there before, and which version it has
 * afterwards. Both are read under the lock, so of two requests that race to create a record only one is told that it did.
 */
record ResourceWrite(Target target, Conditions conditions, Operation change) implements Operation {
    @Override
    public Result apply(DocumentEditor document, long nowMillis) {
        long version = document.version(target.collection(), target.key());
        if (!conditions.hold(version > 0, named -> document.isAt(target.collection(), target.key(), named))) {
            throw new Refusal(
                    412,
                    "conflict",
                    Document.describe(target.collection(), target.key())
                            + (version == 0 ? " does not exist" : " is at version " + version));
        }
        change.apply(document, nowMillis);
        return new Result.Written(version > 0, document.version(target.collection(), target.key()));
    }

    @Override
    public Result recall(StoredResult stored) {
        return new Result.Written(stored.found(), stored.version());
    }

    @Override
    public List<?> asked() {
        return change.asked();
    }

    @Override
    public int weightBytes() {
        return change.weightBytes();
    }
}
