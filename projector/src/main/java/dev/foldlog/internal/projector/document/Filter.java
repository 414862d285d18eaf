package dev.foldlog.internal.projector.document;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.entry.Lookahead;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Which records a listing keeps.
 *
 * @param where the conditions that a record must all meet. Each is a pointer into the record and the text of the scalar
 *     there. The type does not count, so {@code 1} matches both the number and the string.
 */
public record Filter(String prefix, List<Map.Entry<Pointer, String>> where) {
    public static Map.Entry<Pointer, String> condition(String field, String text) {
        return Map.entry(
                Pointer.parse(field.isEmpty() || field.startsWith("/") ? field : Pointer.child("", field)), text);
    }

    /** Reads {@code FIELD=VALUE}. */
    public static Map.Entry<Pointer, String> condition(String text) {
        int equals = text.indexOf('=');
        if (equals < 0) {
            throw new InvalidInputException("a condition is FIELD=VALUE, not " + JsonText.quoted(text));
        }
        return condition(text.substring(0, equals), text.substring(equals + 1));
    }

    public Iterator<Entry> apply(Iterator<Entry> records) {
        return Lookahead.map(records, entry -> keeps(entry) ? entry : null);
    }

    public boolean keeps(Entry entry) {
        if (!entry.key().startsWith(prefix)) {
            return false;
        }
        for (Map.Entry<Pointer, String> condition : where) {
            Json found = condition.getKey().find(Json.of(entry.value()));
            if (found == null || found.isContainer() || !found.text().equals(condition.getValue())) {
                return false;
            }
        }
        return true;
    }
}
