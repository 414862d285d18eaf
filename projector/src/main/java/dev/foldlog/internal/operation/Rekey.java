package dev.foldlog.internal.operation;

import dev.foldlog.internal.document.AdoptOptions;
import dev.foldlog.internal.document.Document;
import dev.foldlog.internal.json.Pointer;

/** Says which field keys an array. */
public record Rekey(Pointer collection, String field, AdoptOptions.Duplicates duplicates) implements Operation {
    @Override
    public Result apply(Document document, long nowMillis) {
        document.rekey(collection, field, duplicates);
        return Result.DONE;
    }
}
