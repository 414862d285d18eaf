package dev.foldlog.internal.operation;

import dev.foldlog.internal.document.Document;
import dev.foldlog.internal.json.Json;
import dev.foldlog.internal.json.JsonPatch;
import java.util.List;

/** Applies a JSON Patch to a record. */
public record Patch(Target target, byte[] patch) implements Operation {
    @Override
    public List<?> asked() {
        return List.of("patch", target.collection(), target.key(), patch);
    }

    @Override
    public Result apply(Document document, long nowMillis) {
        Json current = target.read(document);
        if (current == null) {
            throw target.notFound();
        }
        Json steps = Json.of(patch);
        Json patched = JsonPatch.apply(current, steps);
        boolean replacesAll = steps.elements().stream()
                .anyMatch(step -> step.require("path").text().isEmpty()
                        && !step.require("op").text().equals("test"));
        target.write("patch", document, patched, replacesAll ? Document.Reach.NONE : Document.Reach.EDIT);
        return Result.DONE;
    }

    @Override
    public int weightBytes() {
        return patch.length;
    }
}
