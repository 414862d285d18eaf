package dev.foldlog.internal.writer.operation;

import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.document.AdoptOptions;
import dev.foldlog.internal.writer.edit.DocumentEditor;

/** Says which field keys an array. */
public record Rekey(Pointer collection, String field, AdoptOptions.Duplicates duplicates) implements Operation {
    @Override
    public Result apply(DocumentEditor document, long nowMillis) {
        document.rekey(collection, field, duplicates);
        return Result.DONE;
    }
}
