package dev.foldlog.internal.compactor.merge;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.compactor.rows.Rows;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.rows.RisingRun;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.projector.adopt.DuplicateFinder;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.entry.Lookahead;
import dev.foldlog.internal.projector.order.Order;
import dev.foldlog.internal.projector.order.Place;
import dev.foldlog.internal.projector.order.Placed;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.edit.Placer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Says which row of a save is which record, for the records that stand in one order. It walks both in step, so that a row
 * which is unchanged costs one comparison of bytes, and it keeps 12 bytes for each row, however many differ.
 */
final class Matching {
    /** A long array without keys in which no more rows than this differ is taken to have had no row added or removed. */
    private static final int FEW_EDITS = 8;

    private static final int LONG_ARRAY = 10_000;

    private static final int MOST_RENAMES = 10_000;

    final Rows rows;

    /** The keys of the rows that are collections, and of those that must become one. Both are by offset. */
    final Map<Integer, String> collections = new LinkedHashMap<>();

    final Map<Integer, String> tooLarge = new LinkedHashMap<>();

    private final View shown;
    private final List<String> pointers;
    private final Lookahead.NullableMapper<String, String> keyFieldOf;
    private final boolean array;

    private int count;
    private int[] offsets = new int[16];

    /** Of each row's record, or 0 if it has none. */
    private long[] positions = new long[16];

    private final BitSet differs = new BitSet();
    private final BitSet moved = new BitSet();
    private final BitSet unkeyable = new BitSet();
    private final Map<String, BitSet> keylessRows = new HashMap<>();
    private final DuplicateFinder newKeys = new DuplicateFinder();
    private final List<Placer.Name> missing = new ArrayList<>();
    private final Set<Placer.Name> renamed = new HashSet<>();
    private final Map<Long, Place> givenPlaces = new HashMap<>();
    private @Nullable String[] generatedKeys = {};
    private final BitSet replacing = new BitSet();

    private final Iterator<Placed> records;
    private @Nullable Placed expected;
    private boolean inStep = true;

    /** Without keys, a row is taken for a record that it does not resemble only if that is no newer than {@code seenSeq}. */
    Matching(
            Rows rows,
            View shown,
            List<String> pointers,
            boolean array,
            Lookahead.NullableMapper<String, String> keyFieldOf,
            long seenSeq) {
        this.rows = rows;
        this.shown = shown;
        this.pointers = pointers;
        this.array = array;
        this.keyFieldOf = keyFieldOf;
        this.records = Order.across(shown, pointers);
        advance();
        for (int row = rows.first(); row != Rows.END; count++) {
            if (count == offsets.length) {
                offsets = Arrays.copyOf(offsets, count + count / 2);
                positions = Arrays.copyOf(positions, offsets.length);
            }
            offsets[count] = row;
            row = match(count);
        }
        if (!inStep || expected != null) {
            keylessRows.forEach((pointer, all) -> align(pointer, all, seenSeq));
            newKeys.groups(row -> nameOf(row).toString())
                    .forEach(same -> same.stream().skip(1).forEach(unkeyable::set));
            compareOrder();
            findRenamed();
        }
    }

    /** Returns whether a record that the save lacks stands in it under another key, just as the file showed it. */
    boolean isRenamed(String pointer, String key) {
        return renamed.contains(new Placer.Name(pointer, key));
    }

    boolean renamesAny() {
        return !renamed.isEmpty();
    }

    /** Only content that no second program would make by itself shows a rename. */
    private void findRenamed() {
        Set<ByteBuffer> added = new HashSet<>();
        for (int row = 0; row < count && !missing.isEmpty() && added.size() < MOST_RENAMES; row++) {
            Rows.Row read = positions[row] == 0 && !unkeyable.get(row) ? rows.read(offsets[row]) : null;
            if (read != null && read.key() != null && !read.tooLarge()) {
                added.add(digest(withoutKey(read.pointer(), rows.value(offsets[row]))));
            }
        }
        Document document = new Document(shown);
        for (Placer.Name gone :
                added.isEmpty() ? List.<Placer.Name>of() : missing.subList(0, Math.min(MOST_RENAMES, missing.size()))) {
            Entry record = requireNonNull(shown.get(gone.pointer(), gone.key()));
            byte[] content = withoutKey(
                    gone.pointer(), document.readable(gone.pointer(), record).value());
            boolean telling = Spelling.compactOf(record.value()) == null
                    || !Likeness.novelTexts(content).isEmpty();
            if (telling && content.length > 2 && added.contains(digest(content))) {
                renamed.add(gone);
            }
        }
    }

    private byte[] withoutKey(String pointer, byte[] value) {
        return RecordFields.without(keyFieldOf.apply(pointer), value);
    }

    private static ByteBuffer digest(byte[] value) {
        return ByteBuffer.wrap(Digests.sha256().digest(value));
    }

    /** Returns how many records the save keeps, apart from collections. */
    long keptRecords() {
        return Arrays.stream(positions, 0, count)
                        .filter(position -> position != 0)
                        .count()
                - collections.size();
    }

    long missingRecords() {
        return missing.size();
    }

    /** Passes on each record that the save keeps, with the offset of its row. */
    void forEachKept(ObjIntConsumer<Placed> action) {
        forEachRecord((record, row) -> {
            if (row >= 0) {
                action.accept(record, offsets[row]);
            }
        });
    }

    boolean isKeyless(String pointer) {
        return array && keyFieldOf.apply(pointer) == null;
    }

    /** Passes on the deletions, and then the other differences in the save's order. */
    void forEachDifference(Consumer<EditedRecord> action) {
        for (Placer.Name gone : missing) {
            String flaw = unkeyable.isEmpty()
                    ? null
                    : "an item beside it lacks its key or repeats one, and may be this record";
            action.accept(
                    difference(gone.pointer(), gone.key(), shown.get(gone.pointer(), gone.key()), null, false, null, flaw));
        }
        int lastKept = count - 1;
        while (lastKept >= 0 && positions[lastKept] == 0) {
            lastKept--;
        }
        Placer placer = inStep ? null : new Placer(shown, pointers);
        long reorderedAt = pointers.stream()
                .mapToLong(pointer -> shown.changedAt(Order.placesOf(pointer)))
                .max()
                .orElse(0);
        Place previous = Place.TOP;
        int lastStaying = -1;
        int nextStaying = 0;
        for (int row = 0; row < count; row++) {
            EditedRecord.Move move = null;
            if (placer != null && !unkeyable.get(row)) {
                boolean isNew = positions[row] == 0;
                boolean placed = moved.get(row) || (isNew && row < lastKept);
                previous = placed
                        ? placer.after(previous)
                        : isNew
                                ? previous
                                : requireNonNullElse(givenPlaces.get(positions[row]), Place.of(positions[row]));
                SwappedPair swapped = null;
                if (moved.get(row) && reorderedAt > 0) {
                    while (nextStaying <= row || (nextStaying < count && (positions[nextStaying] == 0 || moved.get(nextStaying)))) {
                        nextStaying++;
                    }
                    Placed self = recordOf(row);
                    boolean later = lastStaying >= 0 && Placed.compare(recordOf(lastStaying), self) > 0;
                    Placed other = recordOf(later ? lastStaying : nextStaying);
                    if (self.given() != null || other.given() != null) {
                        swapped = later ? new SwappedPair(other, self) : new SwappedPair(self, other);
                    }
                }
                lastStaying = isNew || placed ? lastStaying : row;
                move = placed ? new EditedRecord.Move(previous, reorderedAt, swapped) : null;
            }
            if (differs.get(row) || move != null) {
                passOn(row, move, action);
            }
        }
    }

    private Placed recordOf(int row) {
        Rows.Row read = rows.read(offsets[row]);
        String key = requireNonNull(isKeyless(read.pointer()) ? generatedKeys[row] : read.key());
        return new Placed(read.pointer(), requireNonNull(shown.get(read.pointer(), key)), givenPlaces.get(positions[row]));
    }

    private void passOn(int row, EditedRecord.@Nullable Move move, Consumer<EditedRecord> action) {
        Rows.Row read = rows.read(offsets[row]);
        String key = isKeyless(read.pointer()) && positions[row] != 0 ? generatedKeys[row] : read.key();
        Entry record = key == null ? null : shown.get(read.pointer(), key);
        Spelling saved = rows.spelling(offsets[row], collections.containsKey(offsets[row]));
        String flaw = !unkeyable.get(row)
                ? null
                : key == null
                        ? "the edit adds an item without "
                                + JsonText.quoted(String.valueOf(keyFieldOf.apply(read.pointer())))
                        : "the edit has this key twice";
        if (flaw != null || move != null || record == null || !Arrays.equals(record.value(), saved.encode())) {
            action.accept(difference(read.pointer(), key, record, saved, replacing.get(row), move, flaw));
        }
    }

    private EditedRecord difference(
            String pointer,
            @Nullable String key,
            @Nullable Entry record,
            @Nullable Spelling saved, boolean replacesRow, EditedRecord.@Nullable Move move,
            @Nullable String flaw) {
        Entry versioned = record == null || Spelling.compactOf(record.value()) != null
                ? record
                : new Entry(
                        record.key(),
                        record.value(),
                        new Document(shown).version(Pointer.stored(pointer), record.key()),
                        record.position());
        return new EditedRecord(
                pointer, keyFieldOf.apply(pointer), isKeyless(pointer), key, versioned, saved, replacesRow, move, flaw);
    }

    /** Matches one row, and returns the offset of the next. */
    private int match(int row) {
        Placed next = expected;
        int after = next == null ? Rows.DIFFERS : rows.skip(offsets[row], next);
        if (next != null && after != Rows.DIFFERS) {
            noteIfKeyless(next.pointer(), row);
            pair(row, next, false);
            advance();
            return after;
        }
        Rows.Row read = rows.read(offsets[row]);
        differs.set(row);
        String key = read.key();
        Entry record = key == null ? null : shown.get(read.pointer(), key);
        inStep &= record != null && next != null && next.entry().position() == record.position();
        if (record != null) {
            Placed found = new Placed(read.pointer(), record, Order.placeOf(shown, read.pointer(), record));
            pair(row, found, rows.skip(offsets[row], found) == Rows.DIFFERS);
            while (expected != null && Placed.compare(expected, found) <= 0) {
                advance();
            }
        } else if (key != null) {
            newKeys.add(new Placer.Name(read.pointer(), key).toString(), row);
        } else if (!noteIfKeyless(read.pointer(), row)) {
            unkeyable.set(row);
        } else if (next != null && next.pointer().equals(read.pointer())) {
            advance();
        }
        if (read.tooLarge() && key != null && !collections.containsKey(offsets[row])) {
            tooLarge.put(offsets[row], key);
        } else if (!read.tooLarge()
                && (read.next() == Rows.END || read.next() - offsets[row] > Limits.RECORD_BYTES / 2)) {
            // This refuses a value that is past the limit, while nothing has been logged yet.
            rows.spelling(offsets[row], false);
        }
        return read.next();
    }

    private void advance() {
        expected = records.hasNext() ? records.next() : null;
    }

    private boolean noteIfKeyless(String pointer, int row) {
        boolean keyless = isKeyless(pointer);
        if (keyless) {
            keylessRows.computeIfAbsent(pointer, first -> new BitSet()).set(row);
        }
        return keyless;
    }

    private void pair(int row, Placed record, boolean different) {
        positions[row] = record.entry().position();
        boolean replacesCollection = false;
        if (!Spelling.isPlain(record.entry().value())
                && Spelling.compactOf(record.entry().value()) == null) {
            String key = record.entry().key();
            replacesCollection =
                    !rows.fits(offsets[row], shown.layout().requireShape(Pointer.child(record.pointer(), key)));
            if (!replacesCollection) {
                collections.put(offsets[row], key);
            }
        }
        if (different || replacesCollection) {
            differs.set(row);
        } else {
            differs.clear(row);
        }
    }

    private Placer.Name nameOf(int row) {
        Rows.Row read = rows.read(offsets[row]);
        return new Placer.Name(read.pointer(), requireNonNull(read.key()));
    }

    /** Once rows have shifted, one that matched in step may only have met its twin, so then all are paired afresh. */
    private void align(String pointer, BitSet all, long seenSeq) {
        int[] unmatched = all.stream().filter(row -> positions[row] == 0).toArray();
        long size = shown.size(pointer);
        boolean unshifted = size == all.cardinality() && size >= LONG_ARRAY && unmatched.length <= FEW_EDITS;
        int[] open =
                unshifted || unmatched.length == 0 ? unmatched : all.stream().toArray();
        for (int row : open) {
            positions[row] = 0;
            differs.set(row);
        }
        long[] settled = all.stream()
                .mapToLong(row -> positions[row])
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
                index -> rows.value(offsets[open[index]]),
                index -> recordAt.apply(index).bornAt() <= seenSeq);
        int[] matches = pairing.records();
        for (int i = 0; i < open.length; i++) {
            if (matches[i] >= 0) {
                replacing.set(open[i], pairing.unlike().get(i));
                Placed record = new Placed(pointer, recordAt.apply(matches[i]), null);
                pair(open[i], record, rows.skip(offsets[open[i]], record) == Rows.DIFFERS);
            }
        }
    }

    /** Finds the records that the save lacks, and the fewest that must move. */
    private void compareOrder() {
        int[] ranks = new int[count];
        Arrays.fill(ranks, -1);
        generatedKeys = new String[keylessRows.isEmpty() ? 0 : count];
        int[] rank = {0};
        forEachRecord((record, row) -> {
            if (row < 0) {
                missing.add(new Placer.Name(record.pointer(), record.entry().key()));
                return;
            }
            ranks[row] = rank[0]++;
            if (record.given() != null) {
                givenPlaces.put(record.entry().position(), record.given());
            }
            if (keylessRows.containsKey(record.pointer())) {
                generatedKeys[row] = record.entry().key();
            }
        });
        BitSet staying = RisingRun.longest(ranks);
        
        for (int row = 0; row < count; row++) {
            if (ranks[row] < 0 && positions[row] != 0) {
                // Another row has its key.
                positions[row] = 0;
                collections.remove(offsets[row]);
                unkeyable.set(row);
                differs.set(row);
            } else if (ranks[row] >= 0) {
                moved.set(row, !staying.get(row));
                
            }
        }
    }

    /** Passes on each record in order, with its row or -1. Of several rows with one key, an unchanged one counts. */
    private void forEachRecord(ObjIntConsumer<Placed> action) {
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
