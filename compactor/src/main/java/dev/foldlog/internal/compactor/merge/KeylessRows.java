package dev.foldlog.internal.compactor.merge;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.rows.RowAlignment;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Pairs the rows of a saved array without keys with the records that they are. */
final class KeylessRows {
    /**
     * How many rows on each side of a record are compared with it. A value that those rows share is common in the
     * array, and so does not identify the record.
     */
    private static final int NEIGHBOURS = 8;

    /** Bounds the search for rows that were both edited and moved. */
    private static final int MOST_COMPARISONS = 10_000;

    /**
     * Which record each row is.
     *
     * @param records for each saved row, the index of its record, or -1
     * @param unlike the rows that do not resemble their record, and only stand in its place
     */
    record Pairing(int[] records, BitSet unlike) {}

    private KeylessRows() {}

    /**
     * Pairs rows with the records that they equal or resemble. A row that resembles none may be paired with the record
     * in whose place it stands, but only if its author {@code hadSeen} that record. Otherwise it may be a new row in a
     * stale copy that never had the record.
     */
    static Pairing pair(
            int recordCount,
            IntFunction<byte[]> records,
            int rowCount,
            IntFunction<byte[]> rows,
            IntPredicate hadSeen) {
        int[] matches = RowAlignment.align(onDemand(recordCount, records), onDemand(rowCount, rows));
        BitSet taken = new BitSet();
        BitSet unlike = new BitSet();
        for (int row = 0; row < rowCount; row++) {
            if (matches[row] >= 0) {
                boolean alike = isEditOf(rows.apply(row), matches[row], recordCount, records);
                taken.set(matches[row], alike);
                unlike.set(row, !alike);
            }
        }
        int[] loose = IntStream.range(0, rowCount)
                .filter(row -> matches[row] < 0 || unlike.get(row))
                .toArray();
        if ((long) loose.length * (recordCount - taken.cardinality()) <= MOST_COMPARISONS) {
            for (int row : loose) {
                byte[] value = rows.apply(row);
                for (int record = taken.nextClearBit(0);
                        record < recordCount;
                        record = taken.nextClearBit(record + 1)) {
                    if (isEditOf(value, record, recordCount, records)) {
                        matches[row] = record;
                        taken.set(record);
                        unlike.clear(row);
                        break;
                    }
                }
            }
        }
        // An array of another length that shares no row is another array, not an edit of this one.
        boolean related = recordCount == rowCount || !taken.isEmpty();
        unlike.stream()
                .filter(row -> !related || taken.get(matches[row]) || !hadSeen.test(matches[row]))
                .forEach(row -> matches[row] = -1);
        return new Pairing(matches, unlike);
    }

    private static boolean isEditOf(byte[] row, int record, int recordCount, IntFunction<byte[]> records) {
        byte[] old = records.apply(record);
        if (Arrays.equals(old, row)) {
            return true;
        }
        List<Json> neighbours = IntStream.rangeClosed(
                        Math.max(0, record - NEIGHBOURS), Math.min(recordCount - 1, record + NEIGHBOURS))
                .filter(other -> other != record)
                .mapToObj(other -> Json.of(records.apply(other)))
                .toList();
        return ValueHeuristics.sameRow(old, row, neighbours);
    }

    private static List<byte[]> onDemand(int size, IntFunction<byte[]> rows) {
        return new AbstractList<>() {
            @Override
            public byte[] get(int index) {
                return rows.apply(index);
            }

            @Override
            public int size() {
                return size;
            }
        };
    }
}
