package dev.foldlog.internal.writer.edit;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.advice.Advice;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.layout.KeyField;
import dev.foldlog.internal.projector.layout.Shape;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A key that no row has, in an array without a key field. The rows of such an array get their keys from a counter. A
 * user who gives an unknown key has usually mistaken a row's {@code id} field for its key, and a write would then
 * append a new row instead of changing that one.
 */
public record UnknownRow(Document document, String pointer, String key, long counted) {
    /**
     * The search for an id reads every row, so filling an array by puts would take quadratic time. The search therefore
     * stops after this many rows whose keys a user chose: such a user is not confusing keys with ids.
     */
    private static final int MOST_CHOSEN_KEYS = 1000;

    /** Returns null if the key exists, or if the collection is not an array without a key field. */
    public static @Nullable UnknownRow of(Document document, Pointer collection, String key) {
        String pointer = document.find(collection);
        if (pointer == null) {
            return null;
        }
        Shape shape = document.view().layout().requireShape(pointer);
        boolean unknown = shape.isArray()
                && shape.keyField() == null
                && document.view().get(pointer, document.storedKey(pointer, key)) == null;
        return unknown ? new UnknownRow(document, pointer, key, KeyCounter.counted(document.view(), pointer)) : null;
    }

    /** Returns whether the counter once gave this key to a row. */
    public boolean wasCounted() {
        return isCounted(key);
    }

    /** Refuses the key if it is the id of a row. */
    public void refuseIfId() {
        int chosen = 0;
        for (Entry row : document.view().all(pointer)) {
            if (key.equals(id(row))) {
                throw new InvalidInputException(explanation());
            }
            if (!isCounted(row.key()) && ++chosen == MOST_CHOSEN_KEYS) {
                return;
            }
        }
    }

    /** Says why the key is unknown, and what to do. */
    public String explanation() {
        return "there is no key " + JsonText.quoted(key) + " in " + Pointer.describe(pointer)
                + ", an array that is not keyed by a field" + whyNotById()
                + "; use a key that " + Advice.LIST_OR_ENQUEUE + ", or name a field that is"
                + " unique with " + Advice.KEY_FIELD;
    }

    private String whyNotById() {
        Set<String> ids = new HashSet<>();
        boolean lacking = false;
        for (Entry row : document.view().all(pointer)) {
            String id = id(row);
            if (id != null && !ids.add(id)) {
                return ", since the id " + JsonText.quoted(id) + " is repeated";
            }
            lacking |= id == null;
        }
        return lacking && !ids.isEmpty() ? ", since not every row has an id" : "";
    }

    private boolean isCounted(String candidate) {
        return KeyCounter.isCount(candidate) && Long.parseLong(candidate) < counted;
    }

    private @Nullable String id(Entry row) {
        return KeyField.read(document.readable(pointer, row).value(), 0, KeyField.DEFAULT);
    }
}
