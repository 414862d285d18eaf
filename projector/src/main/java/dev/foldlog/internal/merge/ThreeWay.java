package dev.foldlog.internal.merge;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.json.Json;
import dev.foldlog.internal.json.JsonEquality;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Merges two changes of one value, field by field. Null stands for a value that is absent, and an array is one field. */
final class ThreeWay {
    private ThreeWay() {}

    static boolean same(byte @Nullable [] a, byte @Nullable [] b) {
        return Arrays.equals(a, b) || JsonEquality.same(tree(a), tree(b));
    }

    /** Makes, to {@code current}, every change that leads from {@code base} to {@code edited}. */
    static byte @Nullable [] editWins(byte @Nullable [] base, byte @Nullable [] edited, byte @Nullable [] current) {
        return bytes(merge(tree(base), tree(edited), tree(current), null));
    }

    /** Makes only those changes that are safe when the base is a guess among versions which {@code held} these values. */
    static byte @Nullable [] cautious(
            byte @Nullable [] base, byte @Nullable [] edited, byte @Nullable [] current, List<byte @Nullable []> held) {
        List<@Nullable Json> trees = new ArrayList<>();
        held.forEach(value -> trees.add(tree(value)));
        return edited == null ? current : bytes(merge(tree(base), tree(edited), tree(current), trees));
    }

    /** Counts the fields in which two values differ. */
    static long distance(byte @Nullable [] a, byte @Nullable [] b) {
        return Arrays.equals(a, b) ? 0 : distance(tree(a), tree(b));
    }

    private static long distance(@Nullable Json a, @Nullable Json b) {
        if (a == null || b == null || !a.isObject() || !b.isObject()) {
            return JsonEquality.same(a, b) ? 0 : 1;
        }
        return names(a, b).stream()
                .mapToLong(name -> distance(a.get(name), b.get(name)))
                .sum();
    }

    private static @Nullable Json merge(
            @Nullable Json base, @Nullable Json edited, @Nullable Json current, @Nullable List<@Nullable Json> held) {
        if (JsonEquality.same(edited, base) || JsonEquality.same(edited, current)) {
            return current;
        }
        boolean logChanged = !JsonEquality.same(base, current);
        if (held == null && !logChanged) {
            return edited;
        }
        if (edited != null && current != null && edited.isObject() && current.isObject()) {
            Json result = Json.object();
            for (String name : logChanged ? names(current, edited) : names(edited, current)) {
                List<@Nullable Json> fields = held == null ? null : new ArrayList<>();
                if (held != null) {
                    held.forEach(value -> requireNonNull(fields).add(value == null ? null : value.get(name)));
                }
                Json field = merge(base == null ? null : base.get(name), edited.get(name), current.get(name), fields);
                if (field != null) {
                    result.with(name, field);
                }
            }
            return result;
        }
        if (held == null) {
            return edited;
        }
        // An object that is missing may be a record of a collection that nobody has addressed yet.
        boolean missingRecord = edited == null && requireNonNull(current).isObject();
        return logChanged || missingRecord || held.stream().anyMatch(value -> JsonEquality.same(value, edited))
                ? current
                : edited;
    }

    private static Set<String> names(Json first, Json second) {
        Set<String> names = new LinkedHashSet<>(first.members().keySet());
        names.addAll(second.members().keySet());
        return names;
    }

    private static @Nullable Json tree(byte @Nullable [] value) {
        return value == null ? null : Json.of(value);
    }

    private static byte @Nullable [] bytes(@Nullable Json value) {
        return value == null ? null : value.toBytes();
    }
}
