package dev.foldlog.internal.compactor.merge;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonEquality;
import dev.foldlog.internal.format.json.Pointer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads and sets the fields of a record's value. The members of nested objects are fields of their own, but an array is
 * one field. Null stands for a value that is absent.
 */
final class RecordFields {
    private RecordFields() {}

    static @Nullable Json tree(byte @Nullable [] value) {
        return value == null ? null : Json.of(value);
    }

    /** Returns the paths at which two values differ in meaning. The root stands for the whole record. */
    static List<Pointer> differing(byte @Nullable [] before, byte @Nullable [] after) {
        List<Pointer> paths = new ArrayList<>(1);
        if (!Arrays.equals(before, after)) {
            collect("", tree(before), tree(after), paths);
        }
        return paths;
    }

    static @Nullable Json at(Pointer path, @Nullable Json record) {
        Json found = record;
        for (String name : path.segments()) {
            found = found == null ? null : found.get(name);
        }
        return found;
    }

    /**
     * Returns {@code target} with the fields at {@code paths} taken from {@code source}. A field is skipped if {@code
     * target} lacks the object that would hold it.
     */
    static byte @Nullable [] copy(Collection<Pointer> paths, byte @Nullable [] source, byte @Nullable [] target) {
        if (paths.stream().anyMatch(Pointer::isRoot)) {
            return source;
        }
        Json from = tree(source);
        Json to = tree(target);
        for (Pointer path : paths) {
            Json parent = at(path.parent(), to);
            if (parent != null && parent.isObject()) {
                parent.members().compute(path.last(), (name, old) -> at(path, from));
            }
        }
        return to == null ? null : to.toBytes();
    }

    /** Returns a value without the member of this name. A value that has no such member is returned as it is. */
    static byte[] without(@Nullable String name, byte[] value) {
        Json tree = Json.of(value);
        return name != null && tree.isObject() && tree.members().remove(name) != null ? tree.toBytes() : value;
    }

    static Set<String> names(Json first, Json second) {
        Set<String> names = new LinkedHashSet<>(first.members().keySet());
        names.addAll(second.members().keySet());
        return names;
    }

    private static void collect(String path, @Nullable Json before, @Nullable Json after, List<Pointer> paths) {
        if (before != null && after != null && before.isObject() && after.isObject()) {
            names(before, after)
                    .forEach(name -> collect(Pointer.child(path, name), before.get(name), after.get(name), paths));
        } else if (!JsonEquality.same(before, after)) {
            paths.add(Pointer.parse(path));
        }
    }
}
