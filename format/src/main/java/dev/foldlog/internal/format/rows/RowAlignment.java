package dev.foldlog.internal.format.rows;

import dev.foldlog.internal.base.bytes.Digests;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/**
 * Says which rows of an array without keys are which, in O(n log n) however much has changed. Equal rows are paired in
 * order; the longest run of pairs that agrees on order anchors the rest; and between two anchors, what is left on both
 * sides is paired as edits, each with the row that it is most like.
 */
public final class RowAlignment {
    /** How far ahead an edited row is looked for. */
    private static final int REACH = 32;

    private RowAlignment() {}

    /**
     * Returns, for each new row, the index of the old row that it is, or -1. No row is held on to, so the lists may read
     * them on demand.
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
        BitSet taken = pairEqual(
                hashed(oldRows, head, oldEnd),
                hashed(newRows, head, newEnd),
                (old, fresh) -> Arrays.equals(oldRows.get(old), newRows.get(fresh)),
                matches);
        BitSet anchors = RisingRun.longest(Arrays.copyOfRange(matches, head, newEnd));
        anchors.set(newEnd - head);
        int oldFrom = head;
        int newFrom = head;
        for (int next = anchors.nextSetBit(0); next >= 0; next = anchors.nextSetBit(next + 1)) {
            int anchor = head + next;
            int oldTo = anchor == newEnd ? oldEnd : matches[anchor];
            pairEdits(
                    oldRows,
                    IntStream.range(oldFrom, oldTo)
                            .filter(row -> !taken.get(row))
                            .toArray(),
                    newRows,
                    IntStream.range(newFrom, anchor)
                            .filter(row -> matches[row] < 0)
                            .toArray(),
                    matches);
            oldFrom = oldTo + 1;
            newFrom = anchor + 1;
        }
        return matches;
    }

    /** Returns each row's checksum above its index, sorted.  */
    private static long[] hashed(List<byte[]> rows, int from, int to) {
        long[] hashes = new long[to - from];
        Arrays.setAll(hashes, i -> {
            byte[] row = rows.get(from + i);
            return (long) Digests.crc(row, 0, row.length) << 32 | (from + i);
        });
        Arrays.sort(hashes);
        return hashes;
    }

    /** Returns the old rows that were paired. Among many rows some share a checksum by chance, so each pair is checked. */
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

    /** Pairs, in order, each row of the shorter side with the most similar that leaves enough for the others. */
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
