package dev.foldlog.internal.writer.operation;

import dev.foldlog.error.ConflictException;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.writer.edit.DocumentEditor;

/** Refuses the transaction if a path, by way of an array index, has come to lead to another collection. */
public record CheckPath(Pointer collection, String pointer) implements Operation {
    @Override
    public Result apply(DocumentEditor document, long nowMillis) {
        if (!pointer.equals(document.find(collection))) {
            throw new ConflictException(
                    JsonText.quoted(collection.text()) + " is no longer the item that was read there");
        }
        return Result.DONE;
    }
}
