package dev.foldlog.internal.compactor.retain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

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
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds every name that one record has had. It gets another when its array or an outer one is rekeyed, and when a save
 * of the file renames it or moves it to another collection. Each step reads the history again instead of remembering
 * all rows, so memory does not grow with the store; most records need no step.
 */
final class Lineage {
    /** What tells a row from the others in some era: its key there, or its digest if that era's keys are generated. */
    private record Label(String rowKey, @Nullable String text) {}

    private final PastEvents past;
    private final KeyEras eras;
    private boolean savesDeleted;

    Lineage(PastEvents past, KeyEras eras) throws IOException {
        this.past = past;
        this.eras = eras;
        past.forEach(logged -> {
            eras.see(logged);
            savesDeleted |= isBySave(logged.event(), Event.Kind.DELETE);
        });
    }

    List<RecordName> namesOf(String collection, String key) throws IOException {
        List<RecordName> names = new ArrayList<>(throughParents(collection, key));
        for (int next = 0; savesDeleted && next < names.size(); next++) {
            for (PastEvents.Logged deletion : renamedFrom(names.get(next))) {
                Event event = deletion.event();
                throughRekeyings(event.collection(), event.key(), 0, deletion.transactionEnd(), false).stream()
                        .filter(name -> !names.contains(name))
                        .forEach(names::add);
            }
        }
        return names;
    }

    private List<RecordName> throughParents(String collection, String key) throws IOException {
        if (collection.isEmpty()) {
            return throughRekeyings(collection, key, 0, RecordName.NOW, false);
        }
        Pointer path = Pointer.parse(collection);
        List<RecordName> names = new ArrayList<>();
        for (RecordName parent : throughParents(path.parent().text(), path.last())) {
            if (parent.key() == null) {
                continue;
            }
            String pointer = Pointer.child(parent.collection(), parent.key());
            boolean old = parent.to() != RecordName.NOW;
            if (old
                    && eras.hasGeneratedKeys(
                            pointer, eras.of(pointer, parent.to(), parent.to()).get(0))) {
                // The rows were numbered afresh when their parent was rekeyed.
                names.add(new RecordName(pointer, null, null, parent.from(), parent.to(), true));
            } else {
                names.addAll(throughRekeyings(pointer, key, parent.from(), parent.to(), old));
            }
        }
        return names;
    }

    /** Reads the key as one of the newest era in which that finds a row, and follows the row from there both ways. */
    private List<RecordName> throughRekeyings(String collection, String key, long from, long to, boolean underOldParent)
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

    /** A row that was deleted before a rekeying has no key after it, so each era is compared with all later ones. */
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
            Label label = era.holdsAt(logged.at()) ? label(collection, logged, later.keyField()) : null;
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
            Label label = era.holdsAt(logged.at()) ? label(collection, logged, next.keyField()) : null;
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

    private void forEachRekeyedRow(String collection, KeyEras.Era era, Consumer<Label> action) throws IOException {
        past.forEach(logged -> {
            Label label = era.holdsAt(logged.at()) && logged.event().cause() == Cause.REKEY
                    ? label(collection, logged, era.keyField())
                    : null;
            if (label != null) {
                action.accept(label);
            }
        });
    }

    /** Returns the label that an event gives to a row. A row that is a collection has its key field as a record. */
    private static @Nullable Label label(String collection, PastEvents.Logged logged, @Nullable String field) {
        Event event = logged.event();
        Json value = event.collection().startsWith(collection) && !event.hidden() ? logged.value() : null;
        if (value == null) {
            return null;
        }
        if (event.collection().equals(collection)) {
            return new Label(event.key(), field == null ? RowDigest.of(value) : RowDigest.keyIn(value, field));
        }
        if (!event.key().equals(field)) {
            return null;
        }
        Pointer row = Pointer.parse(event.collection());
        return row.parent().text().equals(collection) ? new Label(row.last(), value.text()) : null;
    }

    /** Returns the deletions by the saves that created this record, where just one took away the same content. */
    private List<PastEvents.Logged> renamedFrom(RecordName name) throws IOException {
        Map<Long, String> created = creationsBySaves(name);
        if (created.isEmpty()) {
            return List.of();
        }
        Map<String, List<PastEvents.Logged>> deletions = new HashMap<>();
        past.forEach(logged -> {
            if (isBySave(logged.event(), Event.Kind.DELETE) && created.containsKey(logged.transactionEnd())) {
                deletions
                        .computeIfAbsent(pointerOf(logged), first -> new ArrayList<>())
                        .add(logged);
            }
        });
        Map<Long, String> deletedContent = new HashMap<>();
        past.forEach(logged -> {
            for (PastEvents.Logged deletion : deletions.getOrDefault(pointerOf(logged), List.of())) {
                if (logged.event().kind() == Event.Kind.PUT && logged.at() < deletion.at()) {
                    deletedContent.put(deletion.at(), contentOf(logged));
                }
            }
        });
        return deletions.values().stream()
                .flatMap(List::stream)
                .filter(deletion ->
                        Objects.equals(created.get(deletion.transactionEnd()), deletedContent.get(deletion.at())))
                .collect(Collectors.groupingBy(PastEvents.Logged::transactionEnd))
                .values()
                .stream()
                .filter(alike -> alike.size() == 1)
                .map(alike -> alike.get(0))
                .toList();
    }

    /** Returns, by the end of each transaction in which a save created the record, the digest of its content. */
    private Map<Long, String> creationsBySaves(RecordName name) throws IOException {
        Map<Long, String> created = new HashMap<>();
        boolean[] exists = {false};
        past.forEach(logged -> {
            Event event = logged.event();
            if (name.holdsAt(logged.at()) && name.is(event.collection(), event.key())) {
                if (!exists[0]
                        && isBySave(event, Event.Kind.PUT)
                        && !contentOf(logged).isEmpty()) {
                    created.put(logged.transactionEnd(), contentOf(logged));
                }
                exists[0] = event.kind() == Event.Kind.PUT;
            }
        });
        return created;
    }

    /** Returns an empty text for content that does not tell records apart. */
    private String contentOf(PastEvents.Logged logged) {
        Json value = logged.value();
        String field = eras.of(logged.event().collection(), logged.at(), logged.at())
                .get(0)
                .keyField();
        return value == null ? "" : requireNonNullElse(RowDigest.ofContent(value, field), "");
    }

    private static String pointerOf(PastEvents.Logged logged) {
        return Pointer.child(logged.event().collection(), logged.event().key());
    }

    private static boolean isBySave(Event event, Event.Kind kind) {
        return event.kind() == kind && !event.hidden() && event.cause() == Cause.EDIT;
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
