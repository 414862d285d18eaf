package dev.foldlog.internal.compactor.merge;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonEquality;
import dev.foldlog.internal.format.json.Pointer;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Merges two changes of one value, field by field. Null stands for a value that is absent, and an array is one field.
 *
 * @param bothChanged is told of each field that both changed, which keeps its current value; null if the edit wins
 */
record ThreeWay(@Nullable Consumer<Pointer> bothChanged) {
    /**
     * Applies to {@code current} every change from {@code base} to {@code edited}, even in fields that {@code current}
     * changed too.
     */
    static byte @Nullable [] editWins(byte @Nullable [] base, byte @Nullable [] edited, byte @Nullable [] current) {
        return new ThreeWay(null).mergeValues(base, edited, current);
    }

    /**
     * Applies to {@code current} the changes from {@code base} to {@code edited}, except in fields that {@code current}
     * changed too. Each such field is reported, even if both sides gave it the same value.
     */
    static byte @Nullable [] currentWins(
            byte @Nullable [] base,
            byte @Nullable [] edited,
            byte @Nullable [] current,
            Consumer<Pointer> bothChanged) {
        return new ThreeWay(bothChanged).mergeValues(base, edited, current);
    }

    private byte @Nullable [] mergeValues(byte @Nullable [] base, byte @Nullable [] edited, byte @Nullable [] current) {
        if (Arrays.equals(base, current)) {
            return edited;
        }
        Json merged = merge("", RecordFields.tree(base), RecordFields.tree(edited), RecordFields.tree(current));
        return merged == null ? null : merged.toBytes();
    }

    private @Nullable Json merge(String path, @Nullable Json base, @Nullable Json edited, @Nullable Json current) {
        if (JsonEquality.same(edited, base)) {
            return current;
        }
        if (JsonEquality.same(current, base)) {
            return edited;
        }
        // Two objects that were added under one name are two things, and are never blended.
        if (base != null
                && edited != null
                && current != null
                && base.isObject()
                && edited.isObject()
                && current.isObject()) {
            for (String name : RecordFields.names(base, edited)) {
                current.members()
                        .compute(
                                name,
                                (same, now) -> merge(Pointer.child(path, name), base.get(name), edited.get(name), now));
            }
            return current;
        }
        if (bothChanged == null) {
            return edited;
        }
        bothChanged.accept(Pointer.parse(path));
        return current;
    }
}
