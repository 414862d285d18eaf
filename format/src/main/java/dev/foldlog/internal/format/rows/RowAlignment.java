package dev.foldlog.internal.format.rows;

import dev.foldlog.internal.base.bytes.Digests;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/**
 * Matches the rows of two versions of an array that has no keys, in O(n log n) however much has changed.
 *
 * <p>First, equal rows are paired, in order. The longest sequence of pairs that is in the same order in both versions
 * gives the anchors. Then the rows that are still unpaired between two anchors are taken for edits, and each is paired
 * with the row on the other side that it is most like.
 */
public final class RowAlignment {
    /** How many rows may be skipped in the search for the other version of an edited row. */
    private static final int REACH = 32;

    private RowAlignment() {}

    /**
     * Returns, for each new row, the index of the old row that it matches, or -1 if it was inserted. No row is kept in
     * memory, so the lists may read their rows on demand.
     */
    public static int[] align(List<byte[]> oldRows, List<byte[]> newRows) {
        int[] matches = new int[newRows.size()];
        Arrays.fill(matches, -1);
        int head = 0;
        int oldEnd = oldRows.size();
        int newEnd = newRows.size();
        for (; head < Math.min(oldEnd, newEnd) && Arrays.equals(oldRows.get(head), newRows.get(head)); head++) {
            matches[head] = head;
        }
        while (head < Math.min(oldEnd, newEnd) && Arrays.equals(oldRows.get(oldEnd - 1), newRows.get(newEnd - 1))) {
            matches[--newEnd] = --oldEnd;
        }
        BiPredicate<Integer, Integer> equal = (old, fresh) -> Arrays.equals(oldRows.get(old), newRows.get(fresh));
        BitSet taken = pairEqual(hashed(oldRows, head, oldEnd), hashed(newRows, head, newEnd), equal, matches);
        BitSet anchors = RisingRun.longest(Arrays.copyOfRange(matches, head, newEnd));
        anchors.set(newEnd - head);
        int oldFrom = head;
        int newFrom = head;
        for (int next = anchors.nextSetBit(0); next >= 0; next = anchors.nextSetBit(next + 1)) {
            int anchor = head + next;
            int oldTo = anchor == newEnd ? oldEnd : matches[anchor];
            IntStream oldGap = IntStream.range(oldFrom, oldTo).filter(row -> !taken.get(row));
            IntStream newGap = IntStream.range(newFrom, anchor).filter(row -> matches[row] < 0);
            pairEdits(oldRows, oldGap.toArray(), newRows, newGap.toArray(), matches);
            oldFrom = oldTo + 1;
            newFrom = anchor + 1;
        }
        return matches;
    }

    /** Returns a sorted array with one number for each row: its checksum in the high half, its index in the low. */
    private static long[] hashed(List<byte[]> rows, int from, int to) {
        long[] hashes = new long[to - from];
        Arrays.setAll(hashes, i -> {
            byte[] row = rows.get(from + i);
            return (long) Digests.crc(row, 0, row.length) << 32 | (from + i);
        });
        Arrays.sort(hashes);
        return hashes;
    }

    /**
     * Pairs equal rows in {@code matches}, and returns the old rows that were paired. Rows with equal checksums are
     * also compared, because among many rows some share a checksum by chance.
     */
    private static BitSet pairEqual(
            long[] oldRows, long[] newRows, BiPredicate<Integer, Integer> equal, int[] matches) {
        BitSet taken = new BitSet();
        for (int old = 0, fresh = 0; old < oldRows.length && fresh < newRows.length; ) {
            int order = Long.compare(oldRows[old] >> 32, newRows[fresh] >> 32);
            if (order == 0 && equal.test((int) oldRows[old], (int) newRows[fresh])) {
                matches[(int) newRows[fresh]] = (int) oldRows[old];
                taken.set((int) oldRows[old]);
            }
            old += order <= 0 ? 1 : 0;
            fresh += order >= 0 ? 1 : 0;
        }
        return taken;
    }

    /**
     * Pairs the unpaired rows between two anchors, keeping their order. Each row of the side with fewer rows gets the
     * most similar row of the other side, among those that leave enough rows for the rest.
     */
    private static void pairEdits(
            List<byte[]> oldRows, int[] oldGap, List<byte[]> newRows, int[] newGap, int[] matches) {
        boolean fewerOld = oldGap.length < newGap.length;
        int fewer = Math.min(oldGap.length, newGap.length);
        int spare = Math.abs(oldGap.length - newGap.length);
        for (int i = 0, skipped = 0; i < fewer; i++) {
            int best = skipped;
            int bestScore = -1;
            for (int skip = skipped; skip <= Math.min(spare, skipped + REACH); skip++) {
                int score = similarity(
                        oldRows.get(oldGap[fewerOld ? i : i + skip]), newRows.get(newGap[fewerOld ? i + skip : i]));
                if (score > bestScore) {
                    best = skip;
                    bestScore = score;
                }
            }
            skipped = best;
            matches[newGap[fewerOld ? i + best : i]] = oldGap[fewerOld ? i : i + best];
        }
    }

    /** Counts the bytes that two rows share at their start and their end. */
    private static int similarity(byte[] a, byte[] b) {
        int shorter = Math.min(a.length, b.length);
        int same = Math.max(0, Arrays.mismatch(a, b));
        for (int back = 1; same < shorter && a[a.length - back] == b[b.length - back]; back++) {
            same++;
        }
        return same;
    }
}
