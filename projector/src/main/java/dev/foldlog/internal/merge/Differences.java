package dev.foldlog.internal.merge;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.document.Document;
import dev.foldlog.internal.document.KeyField;
import dev.foldlog.internal.document.RowAlignment;
import dev.foldlog.internal.entry.Entry;
import dev.foldlog.internal.json.Json;
import dev.foldlog.internal.json.JsonItems;
import dev.foldlog.internal.json.Pointer;
import dev.foldlog.internal.layout.Layout;
import dev.foldlog.internal.layout.Shape;
import dev.foldlog.internal.state.View;
import dev.foldlog.internal.tdl.TdlRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Compares an edited file with the published version, record by record, in the collections that the store has now. */
final class Differences {
    final List<EditedRecord> records = new ArrayList<>();

    /** Items of a keyed array without a key of their own, which no record can hold. */
    final List<EditedRecord> unplaced = new ArrayList<>();

    /** The keys of each collection whose order the edit changed. Null stands for a new row. */
    final Map<Pointer, List<@Nullable String>> orders = new LinkedHashMap<>();

    /** The rows of each array without keys that differs. */
    final Map<Pointer, List<byte[]>> keyless = new LinkedHashMap<>();

    private final byte[] text;
    private final Layout layout;
    private final Document published;
    private final Document rowSource;

    /** Rows without keys take those of the rows that they match in {@code rowSource}. */
    Differences(byte[] text, View now, View published, View rowSource) {
        this.text = text;
        this.layout = now.layout();
        this.published = new Document(published);
        this.rowSource = new Document(rowSource);
        compare(Pointer.ROOT, "", 0);
    }

    static List<Entry> rows(Document document, Pointer collection) {
        List<Entry> rows = new ArrayList<>();
        list(document, collection).forEachRemaining(rows::add);
        return rows;
    }

    private static Iterator<Entry> list(Document document, Pointer collection) {
        try {
            return document.list(collection);
        } catch (InvalidInputException noCollectionThen) {
            return Collections.emptyIterator();
        }
    }

    /** {@code opening} is -1 if the edit lacks the whole collection. */
    private void compare(Pointer collection, String pointer, int opening) {
        Shape shape = layout.shape(pointer);
        boolean tags = layout.isTdl() && collection.isRoot();
        String keyField = shape != null
                ? shape.keyField()
                : Optional.ofNullable(layout.plannedKeyField(pointer)).orElse(TdlRecord.defaultKey(collection.last()));
        Map<String, Json> edited = new LinkedHashMap<>();
        List<@Nullable String> order = new ArrayList<>();
        Map<String, Integer> openings = new HashMap<>();
        int before = records.size();
        if (opening >= 0 && text[opening] == '[' && keyField == null) {
            align(collection, opening, edited, order);
        } else if (opening >= 0) {
            for (JsonItems items = new JsonItems(text, opening); items.next(); ) {
                String key = keyField == null ? items.name() : KeyField.read(text, items.start(), keyField);
                key = key != null && layout.isTdl() ? TdlRecord.key(keyField, key) : key;
                Json displaced = key == null ? items.value() : edited.put(key, items.value());
                if (displaced != null) {
                    unplaced.add(new EditedRecord(
                            collection, (key == null ? "" : key) + "#" + items.index(), null, displaced.toBytes()));
                }
                if (key != null && (tags || layout.isCollection(pointer, key))) {
                    openings.put(key, items.valueStart());
                }
            }
            order.addAll(edited.keySet());
        }
        boolean keylessRows = shape != null && shape.isArray() && keyField == null;
        noteOrder(collection, order);
        for (Iterator<Entry> entries = tags ? Collections.emptyIterator() : list(published, collection);
                entries.hasNext(); ) {
            Entry entry = entries.next();
            compare(collection, pointer, entry.key(), entry.value(), edited.remove(entry.key()), openings);
        }
        if (tags) {
            published.view().all("").forEach(tag -> openings.putIfAbsent(tag.key(), -1));
            new TreeMap<>(openings)
                    .entrySet().stream()
                            .sorted(Map.Entry.comparingByValue())
                            .forEach(tag -> compare(
                                    child(collection, tag.getKey()), Pointer.child("", tag.getKey()), tag.getValue()));
        } else {
            edited.forEach((key, value) -> compare(collection, pointer, key, null, value, openings));
        }
        if (!keylessRows || records.size() == before) {
            keyless.remove(collection);
        }
    }

    private void compare(
            Pointer collection,
            String pointer,
            String key,
            byte @Nullable [] old,
            @Nullable Json value,
            Map<String, Integer> openings) {
        byte[] bytes = value == null ? null : value.toBytes();
        if (ThreeWay.same(old, bytes)) {
            return;
        }
        String inner = Pointer.child(pointer, key);
        Shape shape = layout.isCollection(pointer, key) ? layout.requireShape(inner) : null;
        // A path through an array goes by index, which edits shift, so such a collection is merged as a value.
        boolean descends = shape != null && !(layout.requireShape(pointer).isArray() && Pointer.index(key) >= 0);
        if (descends
                && value != null
                && openings.containsKey(key)
                && value.isContainer()
                && value.isArray() == requireNonNull(shape).isArray()) {
            compare(child(collection, key), inner, openings.get(key));
        } else {
            records.add(new EditedRecord(collection, key, old, bytes));
        }
    }

    private void align(Pointer collection, int opening, Map<String, Json> edited, List<@Nullable String> order) {
        List<byte[]> rows = new ArrayList<>();
        for (JsonItems items = new JsonItems(text, opening); items.next(); ) {
            rows.add(items.value().toBytes());
        }
        keyless.put(collection, rows);
        List<Entry> known = rows(rowSource, collection);
        int[] matches = RowAlignment.align(known.stream().map(Entry::value).toList(), rows);
        for (int row = 0; row < rows.size(); row++) {
            String key = matches[row] < 0 ? null : known.get(matches[row]).key();
            order.add(key);
            if (key == null) {
                records.add(new EditedRecord(collection, null, null, rows.get(row)));
            } else {
                edited.put(key, Json.of(rows.get(row)));
            }
        }
    }

    /** TDL orders records across tags, which one tag's order says nothing of. */
    private void noteOrder(Pointer collection, List<@Nullable String> order) {
        if (layout.isTdl()) {
            return;
        }
        Set<String> kept = new HashSet<>(order);
        Iterator<@Nullable String> keys = order.iterator();
        for (Iterator<Entry> entries = list(published, collection); entries.hasNext(); ) {
            String key = entries.next().key();
            if (kept.contains(key) && !key.equals(keys.next())) {
                orders.put(collection, order);
                return;
            }
        }
    }

    private static Pointer child(Pointer collection, String key) {
        return Pointer.parse(Pointer.child(collection.text(), key));
    }
}
