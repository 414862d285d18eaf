package dev.foldlog.internal.projector.diff;

import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.projector.order.Order;
import dev.foldlog.internal.projector.state.View;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The records that may differ between two states of one log: those that were written in between, and those that hold a
 * collection that was. Comparing only these costs the change, and not the store.
 */
public final class Suspects {
    /** For states about which nothing is known, so that every record has to be compared. */
    public static final Suspects ALL = new Suspects(null);

    private final @Nullable Map<String, Set<String>> keys;

    private Suspects(@Nullable Map<String, Set<String>> keys) {
        this.keys = keys;
    }

    /**
     * Returns the suspects between two views of one log, in either order. They are {@link #ALL} unless the writes are at
     * hand, and have neither changed the layout nor moved a record.
     */
    public static Suspects between(View one, View other) {
        View earlier = one.seq() <= other.seq() ? one : other;
        View later = one.seq() <= other.seq() ? other : one;
        Map<String, Set<String>> written = later.writtenAfter(earlier.seq());
        if (written == null || earlier.writtenAfter(earlier.seq()) == null) {
            return ALL;
        }
        Map<String, Set<String>> keys = new HashMap<>();
        for (Map.Entry<String, Set<String>> collection : written.entrySet()) {
            Hidden hidden = Hidden.of(collection.getKey());
            if (hidden == Hidden.LAYOUT || hidden == Hidden.ORDER) {
                return ALL;
            }
            if (hidden == null) {
                keys.computeIfAbsent(collection.getKey(), first -> new HashSet<>())
                        .addAll(collection.getValue());
                for (Pointer inner = Pointer.parse(collection.getKey()); !inner.isRoot(); inner = inner.parent()) {
                    keys.computeIfAbsent(inner.parent().text(), first -> new HashSet<>())
                            .add(inner.last());
                }
            }
        }
        return new Suspects(keys);
    }

    /** Returns whether only some records are suspects. */
    public boolean areKnown() {
        return keys != null;
    }

    /** Returns the suspects that a view has in a collection, in the file's order. */
    public Iterable<Entry> in(View view, String pointer) {
        if (keys == null) {
            return Order.records(view, pointer);
        }
        List<Entry> records = new ArrayList<>();
        for (String key : keys.getOrDefault(pointer, Set.of())) {
            Entry record = view.get(pointer, key);
            if (record != null) {
                records.add(record);
            }
        }
        records.sort(Comparator.comparing((Entry record) -> Order.placeOf(view, pointer, record))
                .thenComparingLong(Entry::position));
        return records;
    }

    /** Returns how many keys of a collection are suspects, if they {@link #areKnown}. */
    int count(String pointer) {
        return keys == null ? 0 : keys.getOrDefault(pointer, Set.of()).size();
    }
}
