package dev.foldlog.internal.compactor.retain;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.Pointer;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Recognises one record, at any depth, in what a request was told. A reply does not say which collection it is about, and
 * unrelated ones often have the same short key or short value, so those count only together.
 */
final class ReplySearch {
    /** A shorter key or value stands in many a request id or reply by chance. */
    static final int SHORTEST_TELLING = 4;

    private final List<RecordName> names;
    private final Set<String> keys;

    /** Digests of the values that the record has had. */
    private final Set<String> values = new HashSet<>();

    /** Digests of the scalars inside a record that was a collection. No event need hold such a record whole. */
    private final Set<String> parts = new HashSet<>();

    /** {@code keys} are those that say something about the record. */
    ReplySearch(List<RecordName> names, Set<String> keys) {
        this.names = names;
        this.keys = keys;
    }

    void learnValue(Json value) {
        values.add(RowDigest.of(value));
    }

    void learnPart(Json part) {
        scalars(part).map(RowDigest::of).forEach(parts::add);
    }

    /** {@code pruned} if the reply is older than the history, and so may show a value that is no longer known. */
    boolean isIn(Json told, boolean pruned) {
        // An enqueue tells a key alone. A short number is what any array counts out.
        return (told.isString() && keys.contains(told.text()) && Pointer.index(told.text()) < 0) || holds(told, pruned);
    }

    private boolean holds(Json value, boolean pruned) {
        return isTellingKey(value)
                || (isTelling(value) && isRecord(value))
                || (value.isObject() && holdsUnderKey(value, pruned))
                || children(value).stream().anyMatch(child -> holds(child, pruned));
    }

    private boolean holdsUnderKey(Json object, boolean pruned) {
        for (String key : keys) {
            Json member = object.get(key);
            if (member != null && (pruned || key.length() >= SHORTEST_TELLING || isRecord(member))) {
                return true;
            }
        }
        // A claim tells each item as its key and its value.
        Json key = object.get("key");
        Json value = object.get("value");
        return (key != null
                        && value != null
                        && key.isString()
                        && keys.contains(key.text())
                        && (pruned || isRecord(value)))
                || ((pruned || isRecord(object)) && names.stream().anyMatch(name -> name.isKeyOf(object)));
    }

    private boolean isTellingKey(Json value) {
        return value.isString() && value.text().length() >= SHORTEST_TELLING && keys.contains(value.text());
    }

    private boolean isRecord(Json value) {
        return values.contains(RowDigest.of(value))
                || (value.isContainer()
                        && scalars(value).findAny().isPresent()
                        && scalars(value).map(RowDigest::of).allMatch(parts::contains));
    }

    /** Returns whether a value is long enough to say something about a record without its key. */
    static boolean isTelling(Json value) {
        return scalars(value)
                        .filter(scalar -> scalar.isString() || scalar.isNumber())
                        .mapToInt(scalar -> scalar.text().length())
                        .sum()
                >= SHORTEST_TELLING;
    }

    private static Stream<Json> scalars(Json value) {
        return value.isContainer() ? children(value).stream().flatMap(ReplySearch::scalars) : Stream.of(value);
    }

    private static Collection<Json> children(Json value) {
        return value.isObject() ? value.members().values() : value.isArray() ? value.elements() : List.of();
    }
}
