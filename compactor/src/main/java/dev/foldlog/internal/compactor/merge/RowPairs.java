package dev.foldlog.internal.compactor.merge;

import dev.foldlog.internal.compactor.rows.Rows;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.entry.Lookahead;
import dev.foldlog.internal.projector.layout.Shape;
import dev.foldlog.internal.projector.order.Order;
import dev.foldlog.internal.projector.order.Placed;
import dev.foldlog.internal.projector.state.View;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Says which row of a save is which record, for records that share one order: those of a JSON container, or all those
 * of a TDL file. {@link RowMatcher} fills it in. Rows are numbered from 0, and each takes 12 bytes here however much it
 * differs, so that a large file fits in the heap.
 */
final class RowPairs {
    final Rows rows;
    final View shown;
    final List<String> pointers;

    /** The keys of the rows that are collections, by offset in the text. */
    final Map<Integer, String> collections = new LinkedHashMap<>();

    /** The keys of the rows that are too large for a record and so must become collections, by offset in the text. */
    final Map<Integer, String> tooLarge = new LinkedHashMap<>();

    /** The rows that are new, or are not spelled as their record is. */
    final BitSet differs = new BitSet();

    /** The rows that lack their key, or repeat the key of another row. */
    final BitSet unkeyable = new BitSet();

    /** The rows of an array without keys that stand in their record's place, but do not resemble the record. */
    final BitSet replacing = new BitSet();

    private final boolean array;
    private final Lookahead.NullableMapper<String, String> keyFieldOf;
    private int count;
    private int[] offsets = new int[16];
    private long[] positions = new long[16];

    RowPairs(
            Rows rows,
            View shown,
            List<String> pointers,
            boolean array,
            Lookahead.NullableMapper<String, String> keyFieldOf) {
        this.rows = rows;
        this.shown = shown;
        this.pointers = pointers;
        this.array = array;
        this.keyFieldOf = keyFieldOf;
    }

    /**
     * Returns whether a record is known to have existed ever since a seq. A split gives its records new positions but
     * keeps their version, so either may tell.
     */
    static boolean existedAt(Entry record, long seq) {
        return Math.min(record.bornAt(), record.version()) <= seq;
    }

    /** Adds a row that has no record yet, and returns its number. */
    int add(int offset) {
        if (count == offsets.length) {
            offsets = Arrays.copyOf(offsets, count + count / 2);
            positions = Arrays.copyOf(positions, offsets.length);
        }
        offsets[count] = offset;
        return count++;
    }

    int count() {
        return count;
    }

    int offset(int row) {
        return offsets[row];
    }

    /** Returns the position of the row's record, or 0 if the row has no record. */
    long position(int row) {
        return positions[row];
    }

    Rows.Row read(int row) {
        return rows.read(offsets[row]);
    }

    @Nullable
    String keyField(String pointer) {
        return keyFieldOf.apply(pointer);
    }

    boolean isKeyless(String pointer) {
        return array && keyField(pointer) == null;
    }

    void pair(int row, Placed record, boolean different) {
        Entry entry = record.entry();
        positions[row] = entry.position();
        boolean replacesCollection = false;
        if (!Spelling.isPlain(entry.value()) && Spelling.compactOf(entry.value()) == null) {
            Shape shape = shown.layout().requireShape(Pointer.child(record.pointer(), entry.key()));
            replacesCollection = !rows.fits(offsets[row], shape);
            if (!replacesCollection) {
                collections.put(offsets[row], entry.key());
            }
        }
        differs.set(row, different || replacesCollection);
    }

    void unpair(int row) {
        positions[row] = 0;
        collections.remove(offsets[row]);
        differs.set(row);
    }

    /** Returns how many records the save keeps, apart from collections. */
    long keptRecords() {
        return Arrays.stream(positions, 0, count)
                        .filter(position -> position != 0)
                        .count()
                - collections.size();
    }

    /** Passes on each record that the save keeps, with the offset of its row. */
    void forEachKept(ObjIntConsumer<Placed> action) {
        forEachRecord((record, row) -> {
            if (row >= 0) {
                action.accept(record, offsets[row]);
            }
        });
    }

    /**
     * Passes on each record in the order that the file showed, with the number of its row or -1. If several rows have
     * the record's key, an unchanged row is preferred, and otherwise the first.
     */
    void forEachRecord(ObjIntConsumer<Placed> action) {
        long[] sorted = Arrays.copyOf(positions, count);
        Arrays.sort(sorted);
        int[] rowOf = new int[count];
        Arrays.fill(rowOf, -1);
        for (int row = 0; row < count; row++) {
            int slot = Arrays.binarySearch(sorted, positions[row]);
            if (rowOf[slot] < 0 || (differs.get(rowOf[slot]) && !differs.get(row))) {
                rowOf[slot] = row;
            }
        }
        Order.across(shown, pointers).forEachRemaining(record -> {
            int slot = Arrays.binarySearch(sorted, record.entry().position());
            action.accept(record, slot < 0 ? -1 : rowOf[slot]);
        });
    }
}
