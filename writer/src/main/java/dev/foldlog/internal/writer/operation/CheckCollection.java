package dev.foldlog.internal.writer.operation;

import dev.foldlog.error.ConflictException;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.writer.edit.DocumentEditor;

/** Refuses the transaction if a collection has changed since it had that {@link Document#stamp}. */
public record CheckCollection(Pointer collection, long stamp) implements Operation {
    @Override
    public Result apply(DocumentEditor document, long nowMillis) {
        if (document.stamp(collection) != stamp) {
            throw new ConflictException("the collection " + JsonText.quoted(Pointer.collectionName(collection.text()))
                    + " changed after it was listed");
        }
        return new Result.Done();
    }
}
