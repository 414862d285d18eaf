package dev.foldlog.internal.projector.state;

import java.util.Arrays;

/**
 * A number that changes at some seqs, and can be read as it was at any seq. One thread writes. A reader only asks about
 * seqs that were written before it began.
 */
final class SeqSeries {
    private final boolean keepsPast;

    /**
     * Pairs of a seq and the number from then on. The writer stores the array before it raises the count, so a reader
     * who reads the count first finds that many pairs.
     */
    private volatile long[] pairs = new long[4];

    private volatile int count;

    /** Without {@code keepsPast}, only the last seq can be read. */
    SeqSeries(boolean keepsPast) {
        this.keepsPast = keepsPast;
    }

    /** Sets the number from a seq on, which is no lower than any seq before. */
    void set(long seq, long number) {
        int known = count;
        long[] array = pairs;
        boolean replaces = known > 0 && (!keepsPast || array[2 * known - 2] == seq);
        int at = replaces ? 2 * known - 2 : 2 * known;
        if (at == array.length) {
            array = Arrays.copyOf(array, 2 * at);
            pairs = array;
        }
        array[at] = seq;
        array[at + 1] = number;
        if (!replaces) {
            count = known + 1;
        }
    }

    /** Returns the number at a seq, or 0 if it had not been set by then. */
    long at(long seq) {
        int high = count;
        long[] array = pairs;
        int low = high > 0 && array[2 * high - 2] <= seq ? high : 0;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (array[2 * middle] <= seq) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low == 0 ? 0 : array[2 * low - 1];
    }
}
