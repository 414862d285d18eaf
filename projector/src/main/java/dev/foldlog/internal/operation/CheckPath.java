package dev.foldlog.internal.operation;

import dev.foldlog.error.ConflictException;
import dev.foldlog.internal.document.Document;
import dev.foldlog.internal.json.JsonText;
import dev.foldlog.internal.json.Pointer;

/** Refuses the transaction if a path, by way of an array index, has come to lead to another collection. */
public record CheckPath(Pointer collection, String pointer) implements Operation {
    @Override
    public Result apply(Document document, long nowMillis) {
        if (!pointer.equals(document.find(collection))) {
            throw new ConflictException(
                    JsonText.quoted(collection.text()) + " is no longer the item that was read there");
        }
        return Result.DONE;
    }
}
