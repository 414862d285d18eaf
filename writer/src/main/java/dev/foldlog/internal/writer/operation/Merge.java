package dev.foldlog.internal.writer.operation;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.MergePatch;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import java.util.List;

/** Applies a JSON Merge Patch to a record, which is created if it is missing. */
public record Merge(Target target, byte[] patch) implements Operation {
    @Override
    public List<?> asked() {
        return List.of("merge", target.collection(), target.key(), patch);
    }

    @Override
    public Result apply(DocumentEditor document, long nowMillis) {
        Json current = target.read(document);
        boolean edits = patch[0] == '{' && current != null && current.isObject();
        Json merged = MergePatch.apply(current, Json.of(patch));
        target.write(Cause.MERGE, document, merged, edits ? DocumentEditor.Reach.EDIT : DocumentEditor.Reach.NONE);
        return new Result.Done();
    }

    @Override
    public int weightBytes() {
        return patch.length;
    }
}
