package dev.foldlog.internal.writer.edit;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.advice.Advice;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonItems;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.rows.RowAlignment;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.layout.KeyField;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.layout.Shape;
import dev.foldlog.internal.projector.order.Order;
import dev.foldlog.internal.projector.state.Draft;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes one record. If the record is itself a collection, the write becomes puts and deletes of its records. */
record RecordWriter(Draft draft, Cause cause, DocumentEditor.Reach reach) {
    void put(String pointer, String key, byte[] value) {
        if (key.equals(draft.layout().requireShape(pointer).idMember())) {
            keepId(pointer, key, Json.of(value));
        }
        if (draft.layout().isCollection(pointer, key)) {
            String child = Pointer.child(pointer, key);
            Shape shape = draft.layout().requireShape(child);
            if (value[0] == (shape.isArray() ? '[' : '{')) {
                if (reach == DocumentEditor.Reach.NONE) {
                    refuseUnlessEmpty(child);
                }
                replaceRecords(child, shape, value);
                return;
            }
            drop(child);
        }
        Limits.checkRecord(value.length);
        draft.add(Event.put(cause, pointer, key, value));
    }

    void delete(String pointer, String key) {
        if (key.equals(draft.layout().requireShape(pointer).idMember())) {
            keepId(pointer, key, Json.literal("null"));
        }
        KeyCounter.retire(draft, cause, pointer, key);
        if (draft.layout().isCollection(pointer, key)) {
            drop(Pointer.child(pointer, key));
        }
        draft.add(Event.delete(cause, pointer, key));
        if (draft.get(Order.placesOf(pointer), key) != null) {
            draft.add(Event.delete(cause, Order.placesOf(pointer), key));
        }
    }

    /** Removes a collection's records and its shape. */
    void drop(String pointer) {
        if (reach != DocumentEditor.Reach.FORCE) {
            refuseUnlessEmpty(pointer);
        }
        for (Entry entry : draft.all(pointer)) {
            KeyCounter.retire(draft, cause, pointer, entry.key());
            if (Spelling.compactOf(entry.value()) == null) {
                drop(Pointer.child(pointer, entry.key()));
            }
            draft.add(Event.delete(cause, pointer, entry.key()));
        }
        for (Entry place : draft.all(Order.placesOf(pointer))) {
            draft.add(Event.delete(cause, Order.placesOf(pointer), place.key()));
        }
        draft.add(Layout.dropShape(cause, pointer));
    }

    /** Makes a collection equal to a JSON object or array. A record with the right value and place is not written. */
    void replaceRecords(String pointer, Shape shape, byte[] container) {
        Document document = new Document(draft);

        Map<String, byte[]> old = new LinkedHashMap<>();
        for (Entry entry : Order.records(draft, pointer)) {
            old.put(entry.key(), document.readable(pointer, entry).value());
        }
        Map<String, byte[]> wanted = keyed(pointer, shape, container, old);
        old.keySet().stream().filter(key -> !wanted.containsKey(key)).forEach(key -> delete(pointer, key));
        wanted.forEach((key, value) -> {
            if (!Arrays.equals(old.get(key), value)) {
                put(pointer, key, value);
            }
        });
        // TDL has one order across all tags, and the records of one tag are not enough to decide it.
        if (!draft.layout().isTdl()) {
            List<Placer.Name> order = wanted.keySet().stream()
                    .map(key -> new Placer.Name(pointer, key))
                    .toList();
            Placer.arrange(draft, draft, List.of(pointer), order);
        }
    }

    private Map<String, byte[]> keyed(String pointer, Shape shape, byte[] container, Map<String, byte[]> old) {
        Map<String, byte[]> records = new LinkedHashMap<>();
        List<byte[]> rows = new ArrayList<>();
        String keyField = shape.keyField();
        for (JsonItems items = new JsonItems(container, 0); items.next(); ) {
            byte[] value = items.value().toBytes();
            if (shape.isArray() && keyField == null) {
                rows.add(value);
                continue;
            }
            String key = keyField == null ? items.name() : KeyField.read(value, 0, keyField);
            if (key == null) {
                throw new InvalidInputException(
                        Pointer.describe(pointer) + " is keyed by " + JsonText.quoted(String.valueOf(keyField))
                                + ", which item " + items.index() + " of the value lacks");
            }
            if (records.put(new Document(draft).storedKey(pointer, Limits.checkText("a key", key)), value) != null) {
                throw new InvalidInputException(
                        "the value gives " + Pointer.describe(pointer) + " the key " + JsonText.quoted(key) + " twice");
            }
        }
        if (!rows.isEmpty()) {
            List<String> oldKeys = List.copyOf(old.keySet());
            int[] matches = RowAlignment.align(List.copyOf(old.values()), rows);
            for (int row = 0; row < rows.size(); row++) {
                String key =
                        matches[row] >= 0 ? oldKeys.get(matches[row]) : KeyCounter.take(draft, cause, pointer, null);
                records.put(key, rows.get(row));
            }
        }
        return records;
    }

    private static void keepId(String pointer, String member, Json id) {
        String key = Pointer.parse(pointer).last();
        if (!(id.isString() || id.isNumber()) || !id.text().equals(key)) {
            throw new InvalidInputException(JsonText.quoted(member)
                    + " is the key of this record in its array, so it must stay " + JsonText.quoted(key));
        }
    }

    private void refuseUnlessEmpty(String pointer) {
        if (draft.scan(pointer, 0).hasNext()) {
            throw new InvalidInputException(
                    Pointer.describe(pointer) + " is a collection that holds records; write them one by one "
                            + Advice.IN_COLLECTION + ", or " + Advice.FORCE_WRITE + " to replace or delete them all");
        }
    }
}
