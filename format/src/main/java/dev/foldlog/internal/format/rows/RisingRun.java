package dev.foldlog.internal.format.rows;

import java.util.BitSet;

/** Finds the most items that are already in order, so that the fewest need to move. */
public final class RisingRun {
    private RisingRun() {}

    /**
     * Returns the indexes of a longest strictly rising subsequence, in O(n log n). Its values need not be adjacent.
     * Negative values are never part of it.
     */
    public static BitSet longest(int[] values) {
        // ends[n] is the index of the last value of the best run of n + 1 values so far. The best run is the one whose
        // last value is lowest, because that is the easiest to extend.
        int[] ends = new int[values.length];
        int[] previous = new int[values.length];
        int longest = 0;
        for (int i = 0; i < values.length; i++) {
            if (values[i] < 0) {
                continue;
            }
            int length = longest > 0 && values[ends[longest - 1]] < values[i] ? longest : 0;
            for (int high = longest; length < high; ) {
                int middle = (length + high) >>> 1;
                if (values[ends[middle]] < values[i]) {
                    length = middle + 1;
                } else {
                    high = middle;
                }
            }
            previous[i] = length == 0 ? -1 : ends[length - 1];
            ends[length] = i;
            longest = Math.max(longest, length + 1);
        }
        BitSet run = new BitSet(values.length);
        for (int i = longest == 0 ? -1 : ends[longest - 1]; i >= 0; i = previous[i]) {
            run.set(i);
        }
        return run;
    }
}
