package dev.foldlog.internal.merge;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.document.Document;
import dev.foldlog.internal.entry.Entry;
import dev.foldlog.internal.json.Pointer;
import org.jspecify.annotations.Nullable;

/**
 * One record in which an edited file differs from the version that was published last.
 *
 * @param key null for a new row of an array without keys
 * @param published null if the edit adds the record
 * @param edited null if the edit lacks it
 */
record EditedRecord(Pointer collection, @Nullable String key, byte @Nullable [] published, byte @Nullable [] edited) {
    byte @Nullable [] valueIn(Document document) {
        try {
            Entry entry = key == null ? null : document.get(collection, key);
            return entry == null ? null : entry.value();
        } catch (InvalidInputException noCollectionThen) {
            return null;
        }
    }
}
