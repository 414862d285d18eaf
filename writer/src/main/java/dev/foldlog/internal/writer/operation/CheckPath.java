package dev.foldlog.internal.writer.operation;

import dev.foldlog.error.ConflictException;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.writer.edit.DocumentEditor;

/**
 * Refuses the transaction unless a path with an array index still leads to the collection at {@code pointer}. An index
 * comes to mean another item when an earlier item is inserted or removed.
 */
public record CheckPath(Pointer collection, String pointer) implements Operation {
    @Override
    public Result apply(DocumentEditor document, long nowMillis) {
        if (!pointer.equals(document.find(collection))) {
            throw new ConflictException(
                    JsonText.quoted(collection.text()) + " is no longer the item that was read there");
        }
        return new Result.Done();
    }
}
