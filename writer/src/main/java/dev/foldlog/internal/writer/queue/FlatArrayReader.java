package dev.foldlog.internal.writer.queue;

import dev.foldlog.internal.format.json.Json;
import java.util.Arrays;

/**
 * Reads a compact JSON array of whole numbers and at most one string, as tickets and ledgers are. Every claim and ack
 * reads these under the append lock, so no tree is built.
 */
final class FlatArrayReader {
    private final byte[] array;

    /** The index of the next element's first byte. */
    private int next = 1;

    FlatArrayReader(byte[] array) {
        this.array = array;
    }

    boolean hasNext() {
        return next < array.length - 1;
    }

    long nextLong() {
        boolean negative = array[next] == '-';
        long number = 0;
        for (next += negative ? 1 : 0; array[next] != ',' && array[next] != ']'; next++) {
            int digit = array[next] - '0';
            if (digit < 0 || digit > 9) {
                throw new NumberFormatException("a queue's bookkeeping holds something other than a whole number");
            }
            number = number * 10 + digit;
        }
        next++;
        return negative ? -number : number;
    }

    /** Reads the array's only string, which therefore ends at the array's last quotation mark. */
    String nextString() {
        int start = next;
        int end = array.length;
        while (array[end - 1] != '"') {
            end--;
        }
        next = end + 1;
        return end - start == 2
                ? ""
                : Json.of(Arrays.copyOfRange(array, start, end)).text();
    }
}
