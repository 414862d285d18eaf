package dev.foldlog.internal.compactor.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.format.json.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** Makes the values that the merge's properties are tried on. */
final class Values {
    static final List<String> FIELDS = List.of("a", "b", "c", "d");

    private Values() {}

    /** Returns flat records. There are few fields and values, so that two records often agree, differ and clash. */
    static Arbitrary<Map<String, String>> records() {
        return Arbitraries.maps(Arbitraries.of(FIELDS), Arbitraries.of("1", "2", "true", "\"x\"", "[1]", "[1,2]"))
                .ofMaxSize(FIELDS.size());
    }

    static Json json(Map<String, String> fields) {
        Json object = Json.object();
        new TreeMap<>(fields).forEach((name, value) -> object.with(name, Json.of(value.getBytes(UTF_8))));
        return object;
    }

    static Map<String, String> fields(Json object) {
        Map<String, String> fields = new HashMap<>();
        object.members().forEach((name, value) -> fields.put(name, value.toString()));
        return fields;
    }

    static List<String> changed(Map<String, String> from, Map<String, String> to) {
        return FIELDS.stream()
                .filter(name -> !Objects.equals(from.get(name), to.get(name)))
                .toList();
    }

    /** Returns {@code target} with some fields set, or removed, as {@code source} has them. */
    static Map<String, String> overlay(Map<String, String> target, Map<String, String> source, List<String> names) {
        Map<String, String> result = new HashMap<>(target);
        names.forEach(name -> result.compute(name, (unused, old) -> source.get(name)));
        return result;
    }
}
