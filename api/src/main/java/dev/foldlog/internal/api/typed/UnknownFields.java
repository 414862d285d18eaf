package dev.foldlog.internal.api.typed;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonEquality;
import dev.foldlog.internal.format.json.Pointer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds the fields of a stored value that a Java type does not know. It compares the stored JSON with the known JSON,
 * which is what results from decoding the value and encoding it again.
 */
final class UnknownFields {
    private UnknownFields() {}

    /** Returns the name of a field, at any depth, that the type does not know; or null if there is none. */
    static @Nullable String first(Json stored, Json known) {
        if (stored.isObject() && known.isObject()) {
            for (Map.Entry<String, Json> member : stored.members().entrySet()) {
                Json counterpart = known.get(member.getKey());
                String unknown = counterpart == null ? member.getKey() : first(member.getValue(), counterpart);
                if (unknown != null) {
                    return unknown;
                }
            }
            return null;
        }
        List<Json> sources = sources(stored, known);
        if (sources == null) {
            Set<String> unknown = names(stored);
            unknown.removeAll(names(known));
            return unknown.stream().findFirst().orElse(null);
        }
        for (int i = 0; i < sources.size(); i++) {
            String unknown = first(sources.get(i), known.elements().get(i));
            if (unknown != null) {
                return unknown;
            }
        }
        return null;
    }

    /** Returns the names of all fields at any depth. */
    static Set<String> names(Json value) {
        Set<String> names = new LinkedHashSet<>();
        if (value.isObject()) {
            names.addAll(value.members().keySet());
            value.members().values().forEach(member -> names.addAll(names(member)));
        } else if (value.isArray()) {
            value.elements().forEach(element -> names.addAll(names(element)));
        }
        return names;
    }

    /**
     * For each element of a known array, returns the stored element that it was read from. Returns null if that cannot
     * be told. Most often it is the one at the same index, but a set or a sorting constructor changes the order.
     */
    static @Nullable List<Json> sources(Json stored, Json known) {
        if (!stored.isArray()
                || !known.isArray()
                || stored.elements().size() != known.elements().size()) {
            return null;
        }
        List<Map<String, String>> storedLeaves =
                stored.elements().stream().map(UnknownFields::leaves).toList();
        List<Map<String, String>> knownLeaves =
                known.elements().stream().map(UnknownFields::leaves).toList();
        if (!reordered(storedLeaves, knownLeaves)) {
            return stored.elements();
        }
        List<Json> sources = new ArrayList<>();
        Set<Integer> taken = new HashSet<>();
        for (Map<String, String> leaves : knownLeaves) {
            int found = -1;
            for (int i = 0; i < storedLeaves.size(); i++) {
                if (agree(storedLeaves.get(i), leaves)) {
                    if (found >= 0 || !taken.add(i)) {
                        return null;
                    }
                    found = i;
                }
            }
            if (found < 0) {
                return null;
            }
            sources.add(stored.elements().get(found));
        }
        return sources;
    }

    /**
     * Returns whether decoding changed the order of the elements. A value that differs at its index is no proof, since
     * the mapper may only have spelled it differently. It has moved if another stored element had that value.
     */
    private static boolean reordered(List<Map<String, String>> stored, List<Map<String, String>> known) {
        Set<Map.Entry<String, String>> displaced = new HashSet<>();
        Set<Map.Entry<String, String>> arrived = new HashSet<>();
        for (int i = 0; i < stored.size(); i++) {
            Set<Map.Entry<String, String>> was = stored.get(i).entrySet();
            Set<Map.Entry<String, String>> is = known.get(i).entrySet();
            was.stream().filter(leaf -> !is.contains(leaf)).forEach(displaced::add);
            is.stream().filter(leaf -> !was.contains(leaf)).forEach(arrived::add);
        }
        return arrived.stream().anyMatch(displaced::contains);
    }

    private static boolean agree(Map<String, String> stored, Map<String, String> known) {
        return known.entrySet().stream()
                .allMatch(leaf ->
                        stored.getOrDefault(leaf.getKey(), leaf.getValue()).equals(leaf.getValue()));
    }

    /**
     * Returns each scalar's text by its pointer. The order of a nested array may differ too, so its elements share one
     * pointer, and the least of their texts is used.
     */
    private static Map<String, String> leaves(Json value) {
        Map<String, String> leaves = new HashMap<>();
        collect(value, "", leaves);
        return leaves;
    }

    private static void collect(Json value, String pointer, Map<String, String> leaves) {
        if (value.isObject()) {
            value.members().forEach((name, member) -> collect(member, Pointer.child(pointer, name), leaves));
        } else if (value.isArray()) {
            value.elements()
                    .forEach(element -> leaves(element)
                            .forEach((inner, text) -> leaves.merge(
                                    pointer + "/" + inner, text, BinaryOperator.minBy(Comparator.naturalOrder()))));
        } else {
            BigDecimal number = JsonEquality.decimal(value);
            leaves.put(pointer, number != null ? number.stripTrailingZeros().toString() : value.text());
        }
    }
}
