package dev.foldlog.internal.compactor.redact;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.layout.Layout;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the history tells about the record that is being erased: its names, its keys and the values that it has had. */
final class KnownRecord {
    final KeyEras eras;
    final List<RecordName> names;

    /** The key that the caller gave, and the record's other keys. Row numbers are left out, since they tell nothing. */
    final Set<String> keys = new HashSet<>();

    /** Finds one of {@link #keys} where no letter or digit is next to it. */
    final Pattern keyAsWord;

    /** Digests of the values that the record has had. They identify it where it appears without a key. */
    private final Set<String> values = new HashSet<>();

    /** Digests of those values without their key field. They identify the record where a save gave it another key. */
    private final Set<String> contents = new HashSet<>();

    KnownRecord(PastEvents past, String collection, String key, Layout layout) throws IOException {
        this.eras = new KeyEras(layout);
        this.names = new Lineage(past, eras).namesOf(collection, key);
        keys.add(key);
        for (RecordName name : names) {
            if (name.key() != null && (name.keyField() != null || Pointer.index(name.key()) < 0)) {
                keys.add(name.key());
            }
        }
        this.keyAsWord = Pattern.compile(keys.stream()
                .map(Pattern::quote)
                .collect(Collectors.joining("|", "(?<![\\p{L}\\p{N}])(?:", ")(?![\\p{L}\\p{N}])")));
    }

    /** Returns whether any name that the record had at the moment of an event passes a test. */
    boolean anyNameAt(PastEvents.Logged logged, Predicate<RecordName> test) {
        return names.stream().anyMatch(name -> name.holdsAt(logged.at()) && test.test(name));
    }

    /** Notes a value that the record had, or that a save wanted for it, under one of its names. */
    void learn(@Nullable Json value, RecordName name) {
        if (value != null) {
            learnValue(value);
            String content = RowDigest.ofContent(value, name.keyField());
            if (content != null) {
                contents.add(content);
            }
        }
    }

    void learnValue(Json value) {
        values.add(RowDigest.of(value));
    }

    boolean hadValue(@Nullable Json value) {
        return value != null && !values.isEmpty() && values.contains(RowDigest.of(value));
    }

    /** Returns whether a row of a collection equals a value of the record in everything but its key. */
    boolean hadContentOf(Json row, String collection) {
        return contents.contains(RowDigest.ofContent(row, eras.keyField(collection)));
    }

    /**
     * Removes the record from the value that an event gave to {@code pointer}, and returns whether it was there. A name
     * is also tried on events from before it began, since the record may have been inside a larger value by then. That
     * is not done for a path through an outer record's old key, which may have meant another record earlier.
     */
    boolean removeFromEvent(PastEvents.Logged logged, String pointer, @Nullable Json value) {
        boolean changed = false;
        for (RecordName name : names) {
            if (logged.at() <= name.to() && (!name.underOldParent() || logged.at() >= name.from())) {
                changed |= removeBelow(name, pointer, value);
            }
        }
        return changed;
    }

    /** Removes the record from the value that lies at {@code pointer}, and returns whether it was there. */
    boolean removeBelow(RecordName name, String pointer, @Nullable Json value) {
        Json container = containerIn(name, pointer, value);
        if (container == null) {
            return false;
        }
        return container.isArray()
                ? container.elements().removeIf(item -> name.keyField() == null ? hadValue(item) : name.isKeyOf(item))
                : container.isObject()
                        && name.key() != null
                        && container.members().remove(name.key()) != null;
    }

    /** Returns the record's collection within the value that lies at {@code pointer}, or null if it is not there. */
    @Nullable
    Json containerIn(RecordName name, String pointer, @Nullable Json value) {
        if (value == null || !name.liesBelow(pointer)) {
            return null;
        }
        Json container = value;
        String reached = pointer;
        for (String segment :
                Pointer.parse(name.collection().substring(pointer.length())).segments()) {
            String field = eras.keyField(reached);
            container = !container.isArray()
                    ? container.get(segment)
                    : container.elements().stream()
                            .filter(item -> field != null && segment.equals(RowDigest.keyIn(item, field)))
                            .findFirst()
                            .orElse(Pointer.step(container, segment));
            if (container == null) {
                return null;
            }
            reached = Pointer.child(reached, segment);
        }
        return container;
    }
}
