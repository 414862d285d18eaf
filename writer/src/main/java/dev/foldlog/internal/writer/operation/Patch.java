package dev.foldlog.internal.writer.operation;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonPatch;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import java.util.List;

/** Applies a JSON Patch to a record. */
public record Patch(Target target, byte[] patch) implements Operation {
    @Override
    public List<?> asked() {
        return List.of("patch", target.collection(), target.key(), patch);
    }

    @Override
    public Result apply(DocumentEditor document, long nowMillis) {
        Json current = target.read(document);
        if (current == null) {
            throw target.notFound();
        }
        Json steps = Json.of(patch);
        Json patched = JsonPatch.apply(current, steps);
        boolean replacesAll = steps.elements().stream()
                .anyMatch(step -> step.require("path").text().isEmpty()
                        && !step.require("op").text().equals("test"));
        target.write(
                Cause.PATCH, document, patched, replacesAll ? DocumentEditor.Reach.NONE : DocumentEditor.Reach.EDIT);
        return new Result.Done();
    }

    @Override
    public int weightBytes() {
        return patch.length;
    }
}
