package dev.foldlog.internal.writer.operation;

import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.adopt.AdoptOptions;
import dev.foldlog.internal.writer.edit.DocumentEditor;

/** Makes {@code field} the field from which the items of an array get their keys. */
public record Rekey(Pointer collection, String field, AdoptOptions.Duplicates duplicates) implements Operation {
    @Override
    public Result apply(DocumentEditor document, long nowMillis) {
        document.rekey(collection, field, duplicates);
        return new Result.Done();
    }
}
