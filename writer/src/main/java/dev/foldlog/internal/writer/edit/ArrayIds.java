package dev.foldlog.internal.writer.edit;


import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.entry.Entry;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Tells from the ids of a keyed array how a new id should be spelled. */
final class ArrayIds {
    /** How many ids must be strings of digits before an array counts on in that way. A text may be one by chance. */
    private static final int SAMPLED_IDS = 16;

    private ArrayIds() {}

    /** Looks at the record that is being replaced, or else at the first. */
    static boolean areNumbers(Document document, String pointer, String key, String keyField) {
        Entry neighbour = document.view().get(pointer, key);
        if (neighbour == null) {
            Iterator<Entry> records = document.view().scan(pointer, 0);
            neighbour = records.hasNext() ? records.next() : null;
        }
        Json id = neighbour == null ? KeyCounter.sample(document.view(), pointer) : document.id(pointer, neighbour, keyField);
        return id != null && id.isNumber();
    }

    /** Returns an id of a keyed array if its ids are numbers, or strings of digits. */
    static @Nullable Json countedId(Document document, String pointer, String keyField) {
        Iterator<Entry> records = document.view().scan(pointer, 0);
        if (!records.hasNext()) {
            return KeyCounter.sample(document.view(), pointer);
        }
        Entry first = records.next();
        Json id = document.id(pointer, first, keyField);
        if (id != null && id.isNumber()) {
            return id;
        }
        boolean digits = KeyCounter.isCount(first.key());
        for (int seen = 1; digits && seen < SAMPLED_IDS && records.hasNext(); seen++) {
            digits = KeyCounter.isCount(records.next().key());
        }
        return digits ? id : null;
    }
}
