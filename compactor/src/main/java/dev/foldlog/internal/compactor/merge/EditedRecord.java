package dev.foldlog.internal.compactor.merge;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.order.Place;
import org.jspecify.annotations.Nullable;

/**
 * One record in which a save differs from what the file showed: in its value, its spelling or its place.
 *
 * @param pointer the record's collection
 * @param keyField the field that keys the collection in the save, if any
 * @param keyless whether the collection is an array whose keys are not in the file
 * @param key null for a new row of an array without keys, and for a row that lacks its key
 * @param shown the record that the file showed, in the log's form, or null if the save adds it
 * @param saved the saved row, in the log's form, or null if the save lacks the record
 * @param replacesRow whether, in an array without keys, the saved row stands where the record stood but is unlike it
 * @param move where the save puts the record; null if the record stays in its place, or is new and at the end
 * @param flaw if the row lacks its key or repeats one, or may be confused with such a row: the reason to hold it back,
 *     whoever saved it
 */
record EditedRecord(
        String pointer,
        @Nullable String keyField,
        boolean keyless,
        @Nullable String key,
        @Nullable Entry shown,
        @Nullable Spelling saved,
        boolean replacesRow,
        @Nullable NewPlace move,
        @Nullable String flaw) {
    /**
     * Stands in for the value of a record that is a collection. The real content may be too large to read, so such a
     * record is compared by its version.
     */
    static final byte[] COLLECTION = Json.string("(a collection)").toBytes();

    /**
     * The place that a save gives to a record.
     *
     * @param reorderedAt the seq at which the log last gave a place to any record in this order, or 0
     * @param swapped the record and the neighbour that it has passed; null if it is new, or if their order is settled
     */
    record NewPlace(Place place, long reorderedAt, @Nullable SwappedPair swapped) {}

    /** Returns the compact JSON of a stored value. */
    static byte[] valueOf(byte[] stored) {
        return requireNonNullElse(Spelling.compactOf(stored), COLLECTION);
    }

    byte @Nullable [] base() {
        return shown == null ? null : valueOf(shown.value());
    }

    byte @Nullable [] edited() {
        return saved == null ? null : requireNonNullElse(saved.compact(), COLLECTION);
    }

    /** Returns whether the saved value may be another record than any that the file showed. */
    boolean mayBeAddition() {
        return shown == null || replacesRow;
    }

    @Nullable
    SwappedPair swapped() {
        return move == null ? null : move.swapped;
    }

    boolean wasCollection() {
        return shown != null && Spelling.compactOf(shown.value()) == null;
    }

    int weightBytes() {
        byte[] edited = edited();
        return 400 + (shown == null ? 0 : shown.value().length) + (edited == null ? 0 : 2 * edited.length);
    }
}
