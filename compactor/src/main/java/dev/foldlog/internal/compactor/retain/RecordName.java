package dev.foldlog.internal.compactor.retain;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.Pointer;
import org.jspecify.annotations.Nullable;

/**
 * Where a record was between two moments of {@link PastEvents}, both included.
 *
 * @param key null if the row can only be known by its value
 * @param keyField in which the row holds that key; null in an object, and in an array with generated keys
 * @param underOldParent whether the path goes through a key that some outer record has since lost
 */
record RecordName(
        String collection,
        @Nullable String key,
        @Nullable String keyField,
        long from,
        long to,
        boolean underOldParent) {
    static final long NOW = Long.MAX_VALUE;

    boolean holdsAt(long at) {
        return from <= at && at <= to;
    }

    boolean is(String pointer, String candidate) {
        return candidate.equals(key) && pointer.equals(collection);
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
