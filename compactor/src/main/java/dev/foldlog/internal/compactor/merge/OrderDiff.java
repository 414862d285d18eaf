package dev.foldlog.internal.compactor.merge;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.foldlog.internal.compactor.rows.Rows;
import dev.foldlog.internal.format.rows.RisingRun;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.order.Order;
import dev.foldlog.internal.projector.order.Place;
import dev.foldlog.internal.projector.order.Placed;
import dev.foldlog.internal.writer.edit.Placer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares the order of paired rows with that of their records: which records are missing, and which must move. */
final class OrderDiff {
    /** The records that the save lacks. */
    final List<Placer.Name> missing = new ArrayList<>();

    private final RowPairs pairs;
    private final long knownSeq;

    /** The rows that keep their place. There are as many as can be, so that the fewest move. */
    private final BitSet staying;

    /** The places of records that were moved before, by position. */
    private final Map<Long, Place> givenPlaces = new HashMap<>();

    /** The stored key of each row whose key is not in the file. */
    private final @Nullable String[] generatedKeys;

    OrderDiff(RowPairs pairs, long knownSeq) {
        this.pairs = pairs;
        this.knownSeq = knownSeq;
        this.generatedKeys = new String[pairs.pointers.stream().anyMatch(pairs::isKeyless) ? pairs.count() : 0];
        int[] ranks = new int[pairs.count()];
        Arrays.fill(ranks, -1);
        int[] rank = {0};
        pairs.forEachRecord((record, row) -> {
            if (row < 0) {
                missing.add(new Placer.Name(record.pointer(), record.entry().key()));
                return;
            }
            ranks[row] = rank[0]++;
            if (record.given() != null) {
                givenPlaces.put(record.entry().position(), record.given());
            }
            if (generatedKeys.length > 0 && pairs.isKeyless(record.pointer())) {
                generatedKeys[row] = record.entry().key();
            }
        });
        this.staying = RisingRun.longest(ranks);
        for (int row = 0; row < ranks.length; row++) {
            if (ranks[row] < 0 && pairs.position(row) != 0) {
                // Another row has the same key, and was given the record.
                pairs.unpair(row);
                pairs.unkeyable.set(row);
            }
        }
    }

    /** Returns the key under which the row's record is stored, or null if the row has neither a record nor a key. */
    @Nullable
    String keyOf(int row, Rows.Row read) {
        return pairs.position(row) != 0 && pairs.isKeyless(read.pointer()) ? generatedKeys[row] : read.key();
    }

    /** Passes on each row in the save's order, with the place that it must be given, or null if it needs none. */
    void forEachRow(ObjIntConsumer<EditedRecord.@Nullable NewPlace> action) {
        int lastKept = pairs.count() - 1;
        while (lastKept >= 0 && pairs.position(lastKept) == 0) {
            lastKept--;
        }
        Placer placer = new Placer(pairs.shown, pairs.pointers);
        long reorderedAt = pairs.pointers.stream()
                .mapToLong(pointer -> pairs.shown.changedAt(Order.placesOf(pointer)))
                .max()
                .orElse(0);
        Place previous = Place.TOP;
        int stayingBefore = -1;
        int stayingAfter = staying.nextSetBit(0);
        for (int row = 0; row < pairs.count(); row++) {
            long position = pairs.position(row);
            EditedRecord.NewPlace move = null;
            if (staying.get(row)) {
                previous = requireNonNullElse(givenPlaces.get(position), Place.of(position));
                stayingBefore = row;
                stayingAfter = staying.nextSetBit(row + 1);
            } else if (row <= lastKept && !pairs.unkeyable.get(row)) {
                // New rows after the last kept one are simply appended, and need no place.
                previous = placer.after(previous);
                move = new EditedRecord.NewPlace(
                        previous, reorderedAt, position != 0 ? swapped(row, stayingBefore, stayingAfter) : null);
            }
            action.accept(move, row);
        }
    }

    /**
     * Returns a moved record with the neighbour that it has passed, or null if neither can have changed its place. It
     * has passed one of the two staying rows around it, since otherwise it could have stayed too.
     */
    private @Nullable SwappedPair swapped(int row, int stayingBefore, int stayingAfter) {
        Placed moved = recordOf(row);
        boolean movesDown = stayingBefore >= 0 && Placed.compare(recordOf(stayingBefore), moved) > 0;
        Placed first = movesDown ? recordOf(stayingBefore) : moved;
        Placed second = movesDown ? moved : recordOf(stayingAfter);
        boolean settled = Stream.of(first, second)
                .allMatch(record -> record.given() == null && RowPairs.existedAt(record.entry(), knownSeq));
        return settled ? null : new SwappedPair(first, second, pairs::isKeyless);
    }

    private Placed recordOf(int row) {
        Rows.Row read = pairs.read(row);
        Entry record = requireNonNull(pairs.shown.get(read.pointer(), requireNonNull(keyOf(row, read))));
        return new Placed(read.pointer(), record, givenPlaces.get(record.position()));
    }
}
