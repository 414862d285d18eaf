package dev.foldlog.internal.writer.edit;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.entry.Entry;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Tells from the ids of a keyed array how a new id should be spelled. */
final class ArrayIds {
    /**
     * This many ids, or all if there are fewer, must be strings of digits before new ids are counted in that form. One
     * is not enough, because an id that is text may consist of digits by chance.
     */
    private static final int SAMPLED_IDS = 16;

    private ArrayIds() {}

    /**
     * Returns whether the ids are JSON numbers. It judges by the record with this key, or else by the first record, or
     * in an empty array by the counter.
     */
    static boolean areNumbers(Document document, String pointer, String key, String keyField) {
        Entry neighbour = document.view().get(pointer, key);
        if (neighbour == null) {
            Iterator<Entry> records = document.view().scan(pointer, 0);
            neighbour = records.hasNext() ? records.next() : null;
        }
        Json id = neighbour == null
                ? KeyCounter.sample(document.view(), pointer)
                : document.id(pointer, neighbour, keyField);
        return id != null && id.isNumber();
    }

    /** Returns an id to spell new ones like, or null if the array's ids are neither numbers nor strings of digits. */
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
