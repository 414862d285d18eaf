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
 * @param keyField of the collection, as the save has it
 * @param key null for a new row of an array without keys, and for a row that lacks its key
 * @param shown as the log stores it, or null if the save adds the record
 * @param saved as the log would store it, or null if the save lacks the record
 * @param replacesRow whether, in an array without keys, the saved row stands where the record stood but is unlike it
 * @param move where the save puts the record, unless that is where it stood, or the end for a new one
 * @param flaw why this is held back whoever saved it, which is when a row lacks its key or repeats one
 */
record EditedRecord(
        String pointer,
        @Nullable String keyField,
        boolean keyless,
        @Nullable String key,
        @Nullable Entry shown,
        @Nullable Spelling saved,
        boolean replacesRow,
        @Nullable Move move,
        @Nullable String flaw) {
    /** Stands for the value of a record that is a collection. Its content may be too large to read, so its version is used. */
    static final byte[] COLLECTION = Json.string("(a collection)").toBytes();

    /**
     * A place that a save gives.
     *
     * @param reorderedAt when the log last changed this order
     * @param swapped the record and the furthest one that it passes; null if it is new, or if neither was ever moved
     */
    record Move(Place place, long reorderedAt, @Nullable SwappedPair swapped) {}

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
