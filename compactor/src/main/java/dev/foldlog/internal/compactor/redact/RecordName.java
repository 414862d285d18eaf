package dev.foldlog.internal.compactor.redact;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.Pointer;
import org.jspecify.annotations.Nullable;

/**
 * Where a record was between two moments of {@link PastEvents}, both included.
 *
 * @param key null if the row can be known only by its value
 * @param keyField the field in which the row holds its key. It is null in an object, and in an array with generated
 *     keys.
 * @param underOldParent whether the collection's pointer goes through a key that an outer record no longer has
 */
public record RecordName(
        String collection,
        @Nullable String key,
        @Nullable String keyField,
        long from,
        long to,
        boolean underOldParent) {
    /** The end of a name that the record still has. */
    public static final long NOW = Long.MAX_VALUE;

    boolean holdsAt(long at) {
        return from <= at && at <= to;
    }

    public boolean is(String pointer, String candidate) {
        return candidate.equals(key) && pointer.equals(collection);
    }

    /** Returns whether a collection and a key name the record or a record inside it. */
    boolean isOrContains(String pointer, String candidate) {
        return is(pointer, candidate) || contains(pointer);
    }

    /** Returns whether a pointer names the record or something inside it. */
    boolean contains(String pointer) {
        return key != null
                && pointer.startsWith(collection)
                && (pointer + "/").startsWith(Pointer.child(collection, key) + "/");
    }

    /** Returns whether a pointer names the record's collection or something around it. */
    boolean liesBelow(String pointer) {
        return (collection + "/").startsWith(pointer + "/");
    }

    /** Returns whether a row of an array has this key in its key field. */
    boolean isKeyOf(Json row) {
        return key != null && keyField != null && key.equals(RowDigest.keyIn(row, keyField));
    }
}
