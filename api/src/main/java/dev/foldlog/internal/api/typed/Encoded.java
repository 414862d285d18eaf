package dev.foldlog.internal.api.typed;

import dev.foldlog.internal.format.json.Json;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A part of a value: the JSON that a codec wrote for it, and the Java objects from which that JSON was written. */
record Encoded(Json json, ObjectTree objects) {
    Encoded member(String name) {
        return new Encoded(json.require(name), objects.member(name));
    }

    List<Encoded> elements() {
        List<ObjectTree> trees = objects.elements(json.elements());
        return IntStream.range(0, trees.size())
                .mapToObj(i -> new Encoded(json.elements().get(i), trees.get(i)))
                .toList();
    }

    boolean writtenLike(Encoded other) {
        return Arrays.equals(json.toBytes(), other.json.toBytes());
    }

    boolean sameClassAs(Encoded other) {
        return objects.sameClassAs(other.objects, writtenLike(other));
    }

    boolean sameInstanceAs(Encoded other) {
        Object instance = objects.instance();
        return instance != null && instance == other.objects.instance();
    }
}
