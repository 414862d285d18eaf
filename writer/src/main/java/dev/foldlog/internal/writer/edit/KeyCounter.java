package dev.foldlog.internal.writer.edit;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.layout.Shape;
import dev.foldlog.internal.projector.state.Draft;
import dev.foldlog.internal.projector.state.View;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Gives out the keys of an array as rising numbers, and never repeats a key that an item has had.
 *
 * <p>{@code $counters} holds each array's next number. Users can also choose numeric keys that the counter has not
 * reached, so {@code $retired} holds the number after the highest such key that was deleted. Both are spelled like the
 * array's ids, as a number or as a string, so that an array that has become empty still knows how to spell its next id.
 */
public final class KeyCounter {
    private static final int MOST_DIGITS = 18;

    /** An id below this is too common to identify an erased record, so it need not be hidden. */
    private static final long SMALLEST_TELLING_ID = 1000;

    /**
     * This many ids, or all if there are fewer, must be strings of digits before new ids are counted in that form. One
     * is not enough, because an id that is text may consist of digits by chance.
     */
    private static final int SAMPLED_IDS = 16;

    private KeyCounter() {}

    /** Returns whether a key is one that counting could reach. */
    public static boolean isCount(String key) {
        for (int i = 0; i < key.length(); i++) {
            if (key.charAt(i) < '0' || key.charAt(i) > '9') {
                return false;
            }
        }
        return !key.isEmpty() && key.length() <= MOST_DIGITS;
    }

    /** Takes the next key. It is spelled like the id {@code like}, or as a plain number if that is null. */
    static String take(Draft draft, Cause cause, String pointer, @Nullable Json like) {
        Json counter = read(draft, Hidden.COUNTERS, pointer);
        long retired = number(read(draft, Hidden.RETIRED, pointer));
        long next = Math.max(counter == null ? afterHighestKey(draft, pointer) : number(counter), retired);
        while (draft.get(pointer, spelled(next, like).text()) != null) {
            next++;
        }
        draft.add(Hidden.COUNTERS.put(cause, pointer, spelled(next + 1, like)));
        return spelled(next, like).text();
    }

    /** Keeps the key of a record that is about to be deleted from being given again. */
    static void retire(Draft draft, Cause cause, String pointer, String key) {
        Shape shape = isCount(key) ? draft.layout().shape(pointer) : null;
        if (shape == null || !shape.isArray()) {
            return;
        }
        long next = Long.parseLong(key) + 1;
        Json counter = read(draft, Hidden.COUNTERS, pointer);
        // A counter that is made later starts above the highest key. So without a counter, nothing need be stored as
        // long as the next higher key exists.
        boolean covered = counter == null ? draft.get(pointer, Long.toString(next)) != null : number(counter) >= next;
        if (!covered && number(read(draft, Hidden.RETIRED, pointer)) < next) {
            String keyField = shape.keyField();
            Json id = keyField == null
                    ? null
                    : new Document(draft).id(pointer, requireNonNull(draft.get(pointer, key)), keyField);
            draft.add(Hidden.RETIRED.put(cause, pointer, spelled(next, id)));
        }
    }

    /**
     * A retired number is a deleted key plus one, and so can reveal a key that was erased. Returns a replacement that
     * does not, or null if none is needed. The number is rounded up to its first digit, as 4712 to 5000, so the erased
     * key and all lower ones are still never given again.
     */
    public static @Nullable Json hiding(String key, Json retired) {
        long next = number(retired);
        if (!isCount(key) || Long.parseLong(key) != next - 1 || next <= SMALLEST_TELLING_ID) {
            return null;
        }
        long unit = 1;
        while (next / unit >= 10) {
            unit *= 10;
        }
        return next % unit == 0 ? null : spelled((next / unit + 1) * unit, retired);
    }

    /** Returns the counter's next number, or 0 if the array has no counter. */
    static long counted(View view, String pointer) {
        return number(read(view, Hidden.COUNTERS, pointer));
    }

    /**
     * Returns whether the ids are JSON numbers. It judges by the record with this key, or else by the first record, or
     * in an empty array by the counter.
     */
    static boolean hasNumberIds(Document document, String pointer, String key, String keyField) {
        Entry neighbour = document.view().get(pointer, key);
        if (neighbour == null) {
            Iterator<Entry> records = document.view().scan(pointer, 0);
            neighbour = records.hasNext() ? records.next() : null;
        }
        Json id = neighbour == null ? sample(document.view(), pointer) : document.id(pointer, neighbour, keyField);
        return id != null && id.isNumber();
    }

    /** Returns an id to spell new ones like, or null if the array's ids are neither numbers nor strings of digits. */
    static @Nullable Json countedId(Document document, String pointer, String keyField) {
        Iterator<Entry> records = document.view().scan(pointer, 0);
        if (!records.hasNext()) {
            return sample(document.view(), pointer);
        }
        Entry first = records.next();
        Json id = document.id(pointer, first, keyField);
        if (id != null && id.isNumber()) {
            return id;
        }
        boolean digits = isCount(first.key());
        for (int seen = 1; digits && seen < SAMPLED_IDS && records.hasNext(); seen++) {
            digits = isCount(records.next().key());
        }
        return digits ? id : null;
    }

    /** Returns a number that is spelled like the ids which the array has had, or null if they were not numbers. */
    private static @Nullable Json sample(View view, String pointer) {
        Json counter = read(view, Hidden.COUNTERS, pointer);
        Json retired = read(view, Hidden.RETIRED, pointer);
        return number(retired) > number(counter) ? retired : counter;
    }

    private static Json spelled(long number, @Nullable Json like) {
        if (like == null || like.isNumber()) {
            return Json.number(number);
        }
        String digits = Long.toString(number);
        int width = like.text().startsWith("0") ? like.text().length() : 0;
        return Json.string("0".repeat(Math.max(0, width - digits.length())) + digits);
    }

    private static long afterHighestKey(View view, String pointer) {
        long next = 0;
        for (Entry entry : view.all(pointer)) {
            next = isCount(entry.key()) ? Math.max(next, Long.parseLong(entry.key()) + 1) : next;
        }
        return next;
    }

    private static @Nullable Json read(View view, Hidden hidden, String pointer) {
        Entry entry = view.get(hidden.collection(), pointer);
        return entry == null ? null : Json.of(entry.value());
    }

    private static long number(@Nullable Json stored) {
        return stored == null ? 0 : Long.parseLong(stored.text());
    }

    /** After a put of a numeric key, removes the array from {@link Layout#textKeyed}, so it is examined again. */
    static void noteKey(Layout layout, String pointer, String key) {
        if (isCount(key)) {
            layout.textKeyed().remove(pointer);
        }
    }
}
