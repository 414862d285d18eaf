package dev.foldlog.internal.compactor.redact;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Follows a row of one array through the rekeyings of that array, to find the key that it had in each era. */
record RekeyTrail(PastEvents past, KeyEras eras) {
    /**
     * Links a row across a rekeying.
     *
     * @param rowKey the key under which an event wrote the row
     * @param text what identifies the row in the later era: the value of that era's key field, or the row's digest if
     *     that era's keys are generated
     */
    private record RowLabel(String rowKey, @Nullable String text) {}

    /**
     * Returns the row's names between two moments. The key is taken to belong to the newest era in which it leads to a
     * row. From there the row is followed into earlier and later eras.
     */
    List<RecordName> follow(String collection, String key, long from, long to, boolean underOldParent)
            throws IOException {
        List<KeyEras.Era> all = eras.of(collection, from, to);
        NavigableMap<Integer, Set<String>> keys = new TreeMap<>(Map.of(all.size() - 1, Set.of(key)));
        for (int start = all.size() - 1; all.size() > 1 && start >= 0; start--) {
            NavigableMap<Integer, Set<String>> found = backFrom(collection, all, start, key);
            if (found.size() > 1 || wasUsed(collection, all.get(start), key)) {
                keys = found;
                for (int era = start; era + 1 < all.size() && keys.containsKey(era); era++) {
                    Set<String> later =
                            laterKeys(collection, all.get(era), requireNonNull(keys.get(era)), all.get(era + 1));
                    if (!later.isEmpty()) {
                        keys.put(era + 1, later);
                    }
                }
                break;
            }
        }
        List<RecordName> names = new ArrayList<>();
        keys.forEach((index, itsKeys) -> {
            KeyEras.Era era = all.get(index);
            itsKeys.forEach(each ->
                    names.add(new RecordName(collection, each, era.keyField(), era.from(), era.to(), underOldParent)));
        });
        return names;
    }

    /**
     * Returns the row's keys by era, from the era {@code start} backwards. A row that was deleted in one era has no key
     * in the next, but may come back in a later one. So each era is compared with all later eras.
     */
    private NavigableMap<Integer, Set<String>> backFrom(String collection, List<KeyEras.Era> all, int start, String key)
            throws IOException {
        NavigableMap<Integer, Set<String>> keys = new TreeMap<>(Map.of(start, Set.of(key)));
        for (int era = start - 1; era >= 0; era--) {
            Set<String> found = new HashSet<>();
            for (Map.Entry<Integer, Set<String>> later : keys.entrySet()) {
                found.addAll(earlierKeys(collection, all.get(era), all.get(later.getKey()), later.getValue()));
            }
            if (!found.isEmpty()) {
                keys.put(era, found);
            }
        }
        return keys;
    }

    private boolean wasUsed(String collection, KeyEras.Era era, String key) throws IOException {
        boolean[] used = {false};
        past.forEach(logged ->
                used[0] |= isIn(collection, era, logged) && logged.event().key().equals(key));
        return used[0];
    }

    /** Returns the keys in {@code era} of the rows that, when they were last written, had one of the later keys. */
    private Set<String> earlierKeys(String collection, KeyEras.Era era, KeyEras.Era later, Set<String> laterKeys)
            throws IOException {
        Set<String> wanted = new HashSet<>(later.keyField() == null ? Set.of() : laterKeys);
        if (later.keyField() == null) {
            forEachRekeyedRow(collection, later, label -> {
                if (laterKeys.contains(label.rowKey)) {
                    wanted.add(requireNonNull(label.text));
                }
            });
        }
        Set<String> matching = new HashSet<>();
        Set<String> ended = new HashSet<>();
        past.forEach(logged -> {
            RowLabel label = era.holdsAt(logged.at()) ? label(collection, logged, later.keyField()) : null;
            if (label != null && wanted.contains(label.text)) {
                matching.add(label.rowKey);
            } else if (label != null) {
                matching.remove(label.rowKey);
            } else if (isDeletion(collection, era, logged)
                    && matching.remove(logged.event().key())) {
                ended.add(logged.event().key());
            }
        });
        ended.addAll(matching);
        return ended;
    }

    /** Returns the keys that some rows got from the rekeying at the end of their era. */
    private Set<String> laterKeys(String collection, KeyEras.Era era, Set<String> keys, KeyEras.Era next)
            throws IOException {
        Map<String, String> labels = new HashMap<>();
        past.forEach(logged -> {
            RowLabel label = era.holdsAt(logged.at()) ? label(collection, logged, next.keyField()) : null;
            if (label != null && label.text != null && keys.contains(label.rowKey)) {
                labels.put(label.rowKey, label.text);
            } else if (isDeletion(collection, era, logged) && logged.event().cause() != Cause.REKEY) {
                labels.remove(logged.event().key());
            }
        });
        Set<String> later = new HashSet<>();
        forEachRekeyedRow(collection, next, label -> {
            if (labels.containsValue(label.text)) {
                later.add(label.rowKey);
            }
        });
        return later;
    }

    private void forEachRekeyedRow(String collection, KeyEras.Era era, Consumer<RowLabel> action) throws IOException {
        past.forEach(logged -> {
            boolean rekeyed = era.holdsAt(logged.at()) && logged.event().cause() == Cause.REKEY;
            RowLabel label = rekeyed ? label(collection, logged, era.keyField()) : null;
            if (label != null) {
                action.accept(label);
            }
        });
    }

    /**
     * Returns the label that an event gives to a row, or null if it gives none. If the row is itself a collection, its
     * key field is one of its records, and the event that writes that record gives the label.
     */
    private static @Nullable RowLabel label(String collection, PastEvents.Logged logged, @Nullable String field) {
        Event event = logged.event();
        Json value = event.collection().startsWith(collection) && !event.hidden() ? logged.value() : null;
        if (value == null) {
            return null;
        }
        if (event.collection().equals(collection)) {
            return new RowLabel(event.key(), field == null ? RowDigest.of(value) : RowDigest.keyIn(value, field));
        }
        if (!event.key().equals(field)) {
            return null;
        }
        Pointer row = Pointer.parse(event.collection());
        return row.parent().text().equals(collection) ? new RowLabel(row.last(), value.text()) : null;
    }

    private static boolean isDeletion(String collection, KeyEras.Era era, PastEvents.Logged logged) {
        return logged.event().kind() == Event.Kind.DELETE && isIn(collection, era, logged);
    }

    private static boolean isIn(String collection, KeyEras.Era era, PastEvents.Logged logged) {
        return era.holdsAt(logged.at())
                && logged.event().kind() != Event.Kind.ERASED
                && logged.event().collection().equals(collection);
    }
}
