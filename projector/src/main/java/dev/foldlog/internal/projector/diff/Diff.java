package dev.foldlog.internal.projector.diff;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonEquality;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.rows.RowAlignment;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.order.Order;
import dev.foldlog.internal.projector.state.View;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds what changed between two states, field by field. Taken in order, the steps are an RFC 6902 patch of the whole
 * document.
 */
public final class Diff {
    /**
     * One change. {@code before} is null for a value that was added, and {@code after} for one that was removed.
     *
     * @param path the pointer to the value as a patch needs it, with indexes in arrays
     * @param place the same pointer for people to read, with the keys of records in place of their indexes
     */
    public record PatchStep(
            String path,
            String place,
            @Nullable Json before,
            @Nullable Json after) {}

    /** Finding one record's index may cost a scan of the newer layers, so for more than these one full pass is better. */
    private static final int MOST_INDEXES_LOOKED_UP = 16;

    private final Suspects suspects;
    private final Consumer<PatchStep> out;

    private Diff(Suspects suspects, Consumer<PatchStep> out) {
        this.suspects = suspects;
        this.out = out;
    }

    public static void between(View from, View to, Suspects suspects, Consumer<PatchStep> out) {
        new Diff(suspects, out).collection(new Document(from), new Document(to), "", "");
    }

    /** Compares two values of one record. Null stands for none. */
    public static void between(@Nullable Json before, @Nullable Json after, Consumer<PatchStep> out) {
        new Diff(Suspects.ALL, out).values("", "", before, after);
    }

    /**
     * Compares one collection without holding either side in memory. An item of an array whose place differs has moved,
     * and is reported as removed and then added.
     */
    private void collection(Document from, Document to, String pointer, String path) {
        boolean array = isArray(to, pointer);
        boolean placed =
                from.view().changedAt(Order.placesOf(pointer)) + to.view().changedAt(Order.placesOf(pointer)) > 0;
        BiPredicate<Entry, Entry> moved = (old, now) -> array
                && (placed
                        ? !Order.placeOf(from.view(), pointer, old).equals(Order.placeOf(to.view(), pointer, now))
                        : old.position() != now.position());
        Suspects compared =
                array && (placed || suspects.count(pointer) > MOST_INDEXES_LOOKED_UP) ? Suspects.ALL : suspects;
        boolean skips = array && compared.areKnown();
        long index = 0;
        long removed = 0;
        for (Entry old : compared.in(from.view(), pointer)) {
            long at = skips ? from.view().countBefore(pointer, old.position()) : index++;
            Entry now = to.view().get(pointer, old.key());
            if (now == null || moved.test(old, now)) {
                String step = Pointer.child(path, array ? Long.toString(at - removed++) : old.key());
                out.accept(new PatchStep(step, Pointer.child(pointer, old.key()), value(from, pointer, old), null));
            }
        }
        index = 0;
        for (Entry now : compared.in(to.view(), pointer)) {
            Entry old = from.view().get(pointer, now.key());
            long at = skips ? to.view().countBefore(pointer, now.position()) : index++;
            boolean plain = !Spelling.isCollection(now.value());
            if (old != null && plain && !moved.test(old, now) && Arrays.equals(old.value(), now.value())) {
                continue;
            }
            String step = Pointer.child(path, array ? Long.toString(at) : now.key());
            String place = Pointer.child(pointer, now.key());
            if (old == null || moved.test(old, now)) {
                out.accept(new PatchStep(step, place, null, value(to, pointer, now)));
            } else if (!plain && Spelling.isCollection(old.value()) && isArray(from, place) == isArray(to, place)) {
                collection(from, to, place, step);
            } else {
                values(step, place, value(from, pointer, old), value(to, pointer, now));
            }
        }
    }

    private void values(String path, String place, @Nullable Json before, @Nullable Json after) {
        if (before != null && after != null && before.isObject() && after.isObject()) {
            Set<String> names = new LinkedHashSet<>(before.members().keySet());
            names.addAll(after.members().keySet());
            names.forEach(name ->
                    values(Pointer.child(path, name), Pointer.child(place, name), before.get(name), after.get(name)));
        } else if (before != null && after != null && before.isArray() && after.isArray()) {
            rows(path, place, before.elements(), after.elements());
        } else if (!JsonEquality.same(before, after)) {
            out.accept(new PatchStep(path, place, before, after));
        }
    }

    private void rows(String path, String place, List<Json> before, List<Json> after) {
        int[] matches = RowAlignment.align(
                before.stream().map(Json::toBytes).toList(),
                after.stream().map(Json::toBytes).toList());
        int next = 0;
        for (int row = 0; row <= after.size(); row++) {
            int match = row == after.size() ? before.size() : matches[row];
            for (; next < match; next++) {
                values(path + "/" + row, place + "/" + next, before.get(next), null);
            }
            if (row < after.size()) {
                values(path + "/" + row, place + "/" + row, match == next ? before.get(next++) : null, after.get(row));
            }
        }
    }

    private static boolean isArray(Document document, String pointer) {
        return document.view().layout().requireShape(pointer).isArray();
    }

    private static Json value(Document document, String pointer, Entry entry) {
        return Json.of(document.readable(pointer, entry).value());
    }
}
