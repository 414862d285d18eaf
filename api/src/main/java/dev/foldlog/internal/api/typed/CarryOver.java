package dev.foldlog.internal.api.typed;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.rows.RowAlignment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Applies the changes that an update made to a decoded value to the record's stored JSON. That keeps the fields that
 * the Java type does not know, and the exact spelling of every value that the update left alone.
 *
 * <p>An unknown field stays with its object, and is removed along with the object. The update is refused if it is not
 * certain which object in the new value that is, or whether the object was removed rather than edited or moved.
 */
final class CarryOver {
    /**
     * A part of the record that the update removed and that had an unknown field, with the names of its known fields.
     */
    private record Removal(String pointer, String unknownField, Set<String> knownFields) {}

    private final String key;
    private final Json original;
    private final List<Removal> removals = new ArrayList<>();
    /**
     * The names of all fields within the values that the update added. If a removed part shares one, it may have been
     * moved.
     */
    private final Set<String> addedFields = new HashSet<>();

    private @Nullable Set<String> originalObjects;

    private CarryOver(String key, Json original) {
        this.key = key;
        this.original = original;
    }

    /**
     * {@code before} is {@code stored} decoded and encoded again, and {@code after} is what the update made of that.
     */
    static byte[] apply(
            String key, byte[] stored, byte[] before, ObjectTree objectsBefore, byte[] after, ObjectTree objectsAfter) {
        CarryOver carryOver = new CarryOver(key, Json.of(before));
        Encoded was = new Encoded(Json.of(before), objectsBefore);
        Json result = carryOver.carry("", Json.of(stored), was, new Encoded(Json.of(after), objectsAfter));
        for (Removal removal : carryOver.removals) {
            if (!Collections.disjoint(removal.knownFields(), carryOver.addedFields)) {
                throw carryOver.refusal(removal.pointer(), removal.unknownField(), "may have been moved");
            }
        }
        return result.toBytes();
    }

    private Json carry(String pointer, Json stored, Encoded before, Encoded after) {
        Json was = before.json();
        Json is = after.json();
        if (was.isContainer() && is.isContainer() && !before.sameClassAs(after)) {
            return replace(pointer, stored, before, after, "may be of another type now");
        }
        if (stored.isObject() && was.isObject() && is.isObject()) {
            return carryMembers(pointer, stored, before, after);
        }
        List<Json> sources = is.isArray() ? UnknownFields.sources(stored, was) : null;
        if (sources != null) {
            return carryElements(pointer, stored, sources, before, after);
        }
        if (before.writtenLike(after)) {
            return stored;
        }
        if (is.isNull()) {
            remove(pointer, stored, was);
            return is;
        }
        return replace(pointer, stored, before, after, "has changed, and is not written the way that it is stored");
    }

    private Json carryMembers(String pointer, Json stored, Encoded before, Encoded after) {
        before.json().members().forEach((name, was) -> {
            Json removed = after.json().get(name) == null ? stored.members().remove(name) : null;
            if (removed != null) {
                remove(Pointer.child(pointer, name), removed, was);
            }
        });
        for (String name : after.json().members().keySet()) {
            Encoded is = after.member(name);
            Encoded was = before.json().get(name) != null ? before.member(name) : null;
            Json source = stored.get(name);
            String child = Pointer.child(pointer, name);
            if (was != null && source != null) {
                stored.with(
                        name,
                        isAnother(was, is)
                                ? replace(child, source, was, is, "may be another object now")
                                : carry(child, source, was, is));
            } else if (was == null || !was.writtenLike(is)) {
                stored.with(name, add(is.json()));
            }
        }
        return stored;
    }

    /**
     * Returns whether a member now holds a different object, rather than an edited one. It does if the object's
     * {@code id} has changed. Without an id, it does if the new content was already somewhere in the record.
     */
    private boolean isAnother(Encoded was, Encoded is) {
        if (!was.json().isObject() || !is.json().isObject() || was.sameInstanceAs(is) || was.writtenLike(is)) {
            return false;
        }
        if (originalObjects == null) {
            originalObjects = new HashSet<>();
            listObjects(original, originalObjects);
        }
        String id = ElementIdentity.id(was.json());
        return id != null
                ? !Objects.equals(id, ElementIdentity.id(is.json()))
                : !is.json().members().isEmpty()
                        && originalObjects.contains(is.json().toString());
    }

    private static void listObjects(Json value, Set<String> objects) {
        if (value.isObject()) {
            objects.add(value.toString());
            value.members().values().forEach(member -> listObjects(member, objects));
        } else if (value.isArray()) {
            value.elements().forEach(element -> listObjects(element, objects));
        }
    }

    private Json carryElements(String pointer, Json stored, List<Json> sources, Encoded before, Encoded after) {
        List<Encoded> olds = before.elements();
        List<Encoded> news = after.elements();
        int[] matches = ElementIdentity.match(olds, news);
        BitSet kept = new BitSet();
        Arrays.stream(matches).filter(old -> old >= 0).forEach(kept::set);
        int[] gone =
                IntStream.range(0, olds.size()).filter(old -> !kept.get(old)).toArray();
        int[] come = IntStream.range(0, news.size()).filter(i -> matches[i] < 0).toArray();
        for (int old : gone) {
            String child = pointer + "/" + old;
            if (come.length > 0) {
                String doubt = "has no \"id\" that shows whether it was edited or replaced";
                requireNoUnknown(child, sources.get(old), olds.get(old), doubt);
            } else {
                remove(child, sources.get(old), olds.get(old).json());
            }
        }
        // The unmatched elements have no unknown fields to misplace. Matching them only preserves the spelling of their
        // values, so a likely match will do.
        int[] likely = RowAlignment.align(rows(olds, gone), rows(news, come));
        for (int i = 0; i < come.length; i++) {
            add(news.get(come[i]).json());
            matches[come[i]] = likely[i] < 0 ? -1 : gone[likely[i]];
        }
        // A list that was left alone keeps its stored order, which would be lost if the Java type is a set.
        boolean untouched =
                before.writtenLike(after) && IntStream.range(0, matches.length).allMatch(i -> matches[i] == i);
        Json result = Json.array();
        for (int i = 0; i < matches.length; i++) {
            int old = matches[i];
            Encoded is = news.get(i);
            result.elements()
                    .add(old < 0 ? is.json() : carry(pointer + "/" + old, sources.get(old), olds.get(old), is));
        }
        return untouched ? stored : result;
    }

    private static List<byte[]> rows(List<Encoded> elements, int[] indexes) {
        return Arrays.stream(indexes)
                .mapToObj(i -> elements.get(i).json().toBytes())
                .toList();
    }

    private Json replace(String pointer, Json stored, Encoded before, Encoded after, String doubt) {
        requireNoUnknown(pointer, stored, before, doubt);
        return before.writtenLike(after) ? stored : add(after.json());
    }

    private Json add(Json value) {
        addedFields.addAll(UnknownFields.names(value));
        return value;
    }

    private void remove(String pointer, Json stored, Json known) {
        String unknown = UnknownFields.first(stored, known);
        if (unknown != null) {
            removals.add(new Removal(pointer, unknown, UnknownFields.names(known)));
        }
    }

    private void requireNoUnknown(String pointer, Json stored, Encoded known, String doubt) {
        String unknown = UnknownFields.first(stored, known.json());
        if (unknown != null) {
            throw refusal(pointer, unknown, doubt);
        }
    }

    private InvalidInputException refusal(String pointer, String unknownField, String doubt) {
        return new InvalidInputException(
                "cannot update the record " + JsonText.quoted(key) + " without losing or misplacing "
                        + JsonText.quoted(unknownField) + ", a field that its Java type does not know: "
                        + (pointer.isEmpty() ? "the record" : pointer) + ", which holds it, " + doubt
                        + ". Nothing was written; add the field to the type, use patch, or use put to drop it");
    }
}
