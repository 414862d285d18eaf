package dev.foldlog.internal.document;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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

    /** Returns, for each new row, the index of the old row that it is, or -1. */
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
        Map<ByteBuffer, Deque<Integer>> unpaired = new HashMap<>();
        for (int row = head; row < oldEnd; row++) {
            unpaired.computeIfAbsent(ByteBuffer.wrap(oldRows.get(row)), value -> new ArrayDeque<>(1))
                    .add(row);
        }
        BitSet taken = new BitSet();
        for (int row = head; row < newEnd; row++) {
            Deque<Integer> equal = unpaired.get(ByteBuffer.wrap(newRows.get(row)));
            if (equal != null && !equal.isEmpty()) {
                matches[row] = equal.remove();
                taken.set(matches[row]);
            }
        }
        int oldFrom = head;
        int newFrom = head;
        for (int anchor : anchors(matches, head, newEnd)) {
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

    /** Returns the new rows of the longest run whose matches increase, and then {@code to}. */
    private static Deque<Integer> anchors(int[] matches, int from, int to) {
        TreeMap<Integer, Integer> runEnds = new TreeMap<>();
        int[] previous = new int[to];
        for (int row = from; row < to; row++) {
            if (matches[row] >= 0) {
                Map.Entry<Integer, Integer> before = runEnds.lowerEntry(matches[row]);
                previous[row] = before == null ? -1 : before.getValue();
                Integer beaten = runEnds.higherKey(matches[row]);
                if (beaten != null) {
                    runEnds.remove(beaten);
                }
                runEnds.put(matches[row], row);
            }
        }
        Deque<Integer> anchors = new ArrayDeque<>(List.of(to));
        for (int row = runEnds.isEmpty() ? -1 : runEnds.lastEntry().getValue(); row >= 0; row = previous[row]) {
            anchors.addFirst(row);
        }
        return anchors;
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
