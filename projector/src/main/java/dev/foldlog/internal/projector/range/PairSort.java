package dev.foldlog.internal.projector.range;

/** Sorts pairs that are held in two arrays, which the JDK can do only by boxing them. */
final class PairSort {
    private static final int DIGIT_BITS = 11;
    private static final int DIGITS = 1 << DIGIT_BITS;

    private PairSort() {}

    /** Sorts both arrays by {@code keys}, none of which is negative. Equal keys keep their order. It is a radix sort. */
    static void sort(long[] keys, int[] values) {
        long differing = 0;
        for (long key : keys) {
            differing |= key ^ keys[0];
        }
        long[] sortedKeys = new long[differing == 0 ? 0 : keys.length];
        int[] sortedValues = new int[sortedKeys.length];
        while (differing != 0) {
            int shift = Long.numberOfTrailingZeros(differing);
            differing &= ~((DIGITS - 1L) << shift);
            int[] next = new int[DIGITS + 1];
            for (long key : keys) {
                next[digit(key, shift) + 1]++;
            }
            for (int digit = 0; digit < DIGITS; digit++) {
                next[digit + 1] += next[digit];
            }
            for (int i = 0; i < keys.length; i++) {
                int place = next[digit(keys[i], shift)]++;
                sortedKeys[place] = keys[i];
                sortedValues[place] = values[i];
            }
            System.arraycopy(sortedKeys, 0, keys, 0, keys.length);
            System.arraycopy(sortedValues, 0, values, 0, keys.length);
        }
    }

    private static int digit(long key, int shift) {
        return (int) (key >>> shift) & (DIGITS - 1);
    }
}
