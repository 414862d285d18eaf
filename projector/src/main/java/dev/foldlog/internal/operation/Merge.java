package dev.foldlog.internal.operation;

import dev.foldlog.internal.document.Document;
import dev.foldlog.internal.json.Json;
import dev.foldlog.internal.json.MergePatch;
import java.util.List;

/** Applies a JSON Merge Patch to a record, which is created if it is missing. */
public record Merge(Target target, byte[] patch) implements Operation {
    @Override
    public List<?> asked() {
        return List.of("merge", target.collection(), target.key(), patch);
    }

    @Override
    public Result apply(Document document, long nowMillis) {
        Json current = target.read(document);
        boolean edits = patch[0] == '{' && current != null && current.isObject();
        target.write(
                "merge",
                document,
                MergePatch.apply(current, Json.of(patch)),
                edits ? Document.Reach.EDIT : Document.Reach.NONE);
        return Result.DONE;
    }

    @Override
    public int weightBytes() {
        return patch.length;
    }
}
