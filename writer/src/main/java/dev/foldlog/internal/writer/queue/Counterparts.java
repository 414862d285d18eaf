package dev.foldlog.internal.writer.queue;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.layout.KeyField;
import dev.foldlog.internal.projector.order.Order;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Matches records and collections from before a transaction with those after it, when it has rekeyed arrays. */
final class Counterparts {
    private final Document before;
    private final Document after;
    private final Predicate<String> isReshaped;

    /** The new records, by their collection's old pointer and then by their old key. */
    private final Map<String, Map<String, Entry>> paired = new HashMap<>();

    Counterparts(Document after, Predicate<String> isReshaped) {
        this.before = new Document(after.base());
        this.after = after;
        this.isReshaped = isReshaped;
    }

    /**
     * Returns a collection's new pointer, or null if it is gone. If the transaction turned the collection back into a
     * single value, that value is split into a collection again.
     */
    @Nullable
    String collection(String oldPointer) {
        String from = "";
        String to = "";
        for (String key : Pointer.stored(oldPointer).segments()) {
            Entry holder = record(from, to, key);
            byte[] value = holder == null ? null : Spelling.compactOf(holder.value());
            if (holder == null || (value != null && !JsonText.isContainer(value[0]))) {
                return null;
            }
            from = Pointer.child(from, key);
            to = Pointer.child(to, holder.key());
            if (value != null) {
                after.find(Pointer.stored(to));
            }
        }
        return to;
    }

    /** Returns what a record of the collection {@code from} has become in {@code to}, or null if it is gone. */
    @Nullable
    Entry record(String from, String to, String oldKey) {
        return isReshaped.test(from)
                        && before.view().layout().requireShape(from).isArray()
                ? paired.computeIfAbsent(from, first -> pair(from, to)).get(oldKey)
                : after.view().get(to, oldKey);
    }

    /**
     * Pairs old records with new ones, first by equal values and then by the key field. If two rows had the same key
     * and one was dropped, this order gives the counterpart to the row that was kept.
     */
    private Map<String, Entry> pair(String from, String to) {
        Map<String, Entry> pairs = new HashMap<>();
        pairBy(from, to, value -> new String(value, ISO_8859_1), pairs);
        String newField = after.view().layout().requireShape(to).keyField();
        String field = newField != null
                ? newField
                : before.view().layout().requireShape(from).keyField();
        if (field != null) {
            pairBy(from, to, value -> KeyField.read(value, 0, field), pairs);
        }
        return pairs;
    }

    /** Pairs, in the order of the file, the records that have the same trait and no counterpart yet. */
    private void pairBy(String from, String to, Function<byte[], @Nullable String> trait, Map<String, Entry> pairs) {
        Set<String> taken = pairs.values().stream().map(Entry::key).collect(Collectors.toSet());
        Map<String, Deque<Entry>> free = new HashMap<>();
        for (Entry entry : Order.records(after.view(), to)) {
            String its = taken.contains(entry.key())
                    ? null
                    : trait.apply(after.readable(to, entry).value());
            if (its != null) {
                free.computeIfAbsent(its, first -> new ArrayDeque<>(1)).add(entry);
            }
        }
        for (Entry old : Order.records(before.view(), from)) {
            String its = pairs.containsKey(old.key())
                    ? null
                    : trait.apply(before.readable(from, old).value());
            Deque<Entry> alike = its == null ? null : free.get(its);
            if (alike != null && !alike.isEmpty()) {
                pairs.put(old.key(), alike.remove());
            }
        }
    }
}
