package dev.foldlog.internal.compactor.merge;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.compactor.rows.Rows;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.adopt.DuplicateFinder;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.projector.order.Order;
import dev.foldlog.internal.projector.order.Placed;
import dev.foldlog.internal.projector.state.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds the record of each saved row. It walks the rows and the records in step, so that an unchanged row costs one
 * comparison of bytes. A row that differs is looked up by its key, or left to {@link KeylessRows} if it has none.
 */
final class RowMatcher {
    /**
     * If a long array without keys keeps its length, and at most this many rows differ, then those rows were edited in
     * place. Only they are paired again, which spares aligning the whole array.
     */
    private static final int FEW_EDITS = 8;

    private static final int LONG_ARRAY = 10_000;

    private final RowPairs pairs;
    private final Rows rows;
    private final View shown;
    private final Map<String, BitSet> keylessRows = new HashMap<>();
    private final DuplicateFinder newKeys = new DuplicateFinder();
    private final Iterator<Placed> records;
    private @Nullable Placed expected;
    private boolean inStep = true;

    RowMatcher(RowPairs pairs) {
        this.pairs = pairs;
        this.rows = pairs.rows;
        this.shown = pairs.shown;
        this.records = Order.across(shown, pairs.pointers);
    }

    /**
     * Pairs all rows. Returns true if each row met its own record in turn, so that none was added, removed or moved.
     *
     * @param knownSeq the save's author is known to have seen the state at this seq
     */
    boolean matchAll(long knownSeq) {
        advance();
        for (int offset = rows.first(); offset != Rows.END; ) {
            offset = match(pairs.add(offset), offset);
        }
        if (inStep && expected == null) {
            return true;
        }
        keylessRows.forEach((pointer, all) -> align(pointer, all, knownSeq));
        newKeys.groups(row -> nameOf(pairs.read(row)))
                .forEach(same -> same.stream().skip(1).forEach(pairs.unkeyable::set));
        return false;
    }

    /** Matches one row, and returns the offset of the next. */
    private int match(int row, int offset) {
        Placed next = expected;
        int after = next == null ? Rows.DIFFERS : rows.skip(offset, next);
        if (next != null && after != Rows.DIFFERS) {
            noteIfKeyless(next.pointer(), row);
            pairs.pair(row, next, false);
            advance();
            return after;
        }
        Rows.Row read = rows.read(offset);
        pairs.differs.set(row);
        String key = read.key();
        Entry record = key == null ? null : shown.get(read.pointer(), key);
        inStep &= record != null && next != null && next.entry().position() == record.position();
        if (record != null) {
            Placed found = new Placed(read.pointer(), record, Order.placeOf(shown, read.pointer(), record));
            pairs.pair(row, found, rows.skip(offset, found) == Rows.DIFFERS);
            while (expected != null && Placed.compare(expected, found) <= 0) {
                advance();
            }
        } else if (key != null) {
            newKeys.add(nameOf(read), row);
        } else if (!noteIfKeyless(read.pointer(), row)) {
            pairs.unkeyable.set(row);
        } else if (next != null && next.pointer().equals(read.pointer())) {
            advance();
        }
        if (read.tooLarge() && key != null && !pairs.collections.containsKey(offset)) {
            pairs.tooLarge.put(offset, key);
        } else if (!read.tooLarge() && (read.next() == Rows.END || read.next() - offset > Limits.RECORD_BYTES / 2)) {
            // Spelling a value throws if it is past the limit. That must happen now, before any of the save is logged.
            rows.spelling(offset, false);
        }
        return read.next();
    }

    private void advance() {
        expected = records.hasNext() ? records.next() : null;
    }

    private boolean noteIfKeyless(String pointer, int row) {
        boolean keyless = pairs.isKeyless(pointer);
        if (keyless) {
            keylessRows.computeIfAbsent(pointer, first -> new BitSet()).set(row);
        }
        return keyless;
    }

    /**
     * Returns whether a row of an array without keys existed at a seq. A row that a split made, which is logged before
     * the array's counter, dates from the last write of the whole array, even if the row has changed since.
     */
    private boolean existedAt(String pointer, Entry row, long seq) {
        Entry counter = shown.get(Hidden.COUNTERS.collection(), pointer);
        Pointer array = Pointer.stored(pointer);
        boolean split = counter != null && counter.bornAt() == row.bornAt() && counter.position() > row.position();
        Entry holder = split && !array.isRoot() ? shown.get(array.parent().text(), array.last()) : null;
        return RowPairs.existedAt(row, seq) || (holder != null && holder.version() <= seq);
    }

    private static String nameOf(Rows.Row row) {
        return Pointer.child(row.pointer(), requireNonNull(row.key()));
    }

    /**
     * Pairs the rows of an array without keys. After an insertion or a deletion, a row that matched in step may have
     * met another record with the same value. So unless the array was only edited in place, all its rows are paired
     * afresh.
     */
    private void align(String pointer, BitSet all, long knownSeq) {
        int[] unmatched = all.stream().filter(row -> pairs.position(row) == 0).toArray();
        long size = shown.size(pointer);
        boolean unshifted = size == all.cardinality() && size >= LONG_ARRAY && unmatched.length <= FEW_EDITS;
        int[] open =
                unshifted || unmatched.length == 0 ? unmatched : all.stream().toArray();
        Arrays.stream(open).forEach(pairs::unpair);
        long[] settled = all.stream()
                .mapToLong(pairs::position)
                .filter(position -> position != 0)
                .sorted()
                .toArray();
        List<String> keys = new ArrayList<>();
        for (Entry record : open.length == 0 ? List.<Entry>of() : Order.records(shown, pointer)) {
            if (Arrays.binarySearch(settled, record.position()) < 0) {
                keys.add(record.key());
            }
        }
        IntFunction<Entry> recordAt = index -> requireNonNull(shown.get(pointer, keys.get(index)));
        Document document = new Document(shown);
        KeylessRows.Pairing pairing = KeylessRows.pair(
                keys.size(),
                index -> document.readable(pointer, recordAt.apply(index)).value(),
                open.length,
                index -> rows.value(pairs.offset(open[index])),
                index -> existedAt(pointer, recordAt.apply(index), knownSeq));
        for (int i = 0; i < open.length; i++) {
            if (pairing.records()[i] >= 0) {
                Placed record = new Placed(pointer, recordAt.apply(pairing.records()[i]), null);
                pairs.pair(open[i], record, rows.skip(pairs.offset(open[i]), record) == Rows.DIFFERS);
                pairs.replacing.set(open[i], pairing.unlike().get(i));
            }
        }
    }
}
