package dev.foldlog.internal.projector.range;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.base.bytes.LittleEndian;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A hash table from each key in a range of the log to the last write of that key. It holds no value, only where the
 * value is in the log. Rows are packed into pages, so a million keys are a few hundred objects and cost the collector
 * nothing. A row is named by its address. Not thread-safe.
 *
 * <pre>
 * row  = version:i64 value-offset:i64 position:i64 value-length:i32 collection:i32 key-length:i32 key
 * slot = 32 bits of the key's hash, then the row's address plus one; 0 is empty
 * </pre>
 */
final class LastWrites {
    static final int MISSING = -1;

    private static final int VALUE_OFFSET_AT = 8;
    private static final int POSITION_AT = 16;
    private static final int VALUE_LENGTH_AT = 24;
    private static final int COLLECTION_AT = 28;
    private static final int KEY_LENGTH_AT = 32;
    private static final int KEY_AT = 36;

    /** Marks the position of a key that was deleted at some point of the range. */
    private static final long WAS_DELETED = Long.MIN_VALUE;

    /** A page is small enough that no collector treats it as a large object. */
    private static final int PAGE_BITS = 17;

    /** With a seed of its own, no set of keys collides in every table. */
    private final long seed = ThreadLocalRandom.current().nextLong();

    private byte[][] pages = new byte[16][];
    private int pageCount;
    private int pageUsed = 1 << PAGE_BITS;
    private long[] slots = new long[64];
    private int size;
    private long valueBytes;

    @SuppressWarnings("UnusedVariable") // It keeps the compiler from dropping the reads.
    private long prefetched;

    int hash(int collection, byte[] bytes, int keyStart, int keyEnd) {
        long hash = seed + collection;
        int at = keyStart;
        for (; at + Long.BYTES <= keyEnd; at += Long.BYTES) {
            hash = mix(hash ^ LittleEndian.longAt(bytes, at));
        }
        long rest = 1;
        for (; at < keyEnd; at++) {
            rest = rest << 8 | (bytes[at] & 0xff);
        }
        return (int) mix(mix(hash) ^ rest);
    }

    private static long mix(long bits) {
        long product = bits * 0x9e3779b97f4a7c15L;
        return product ^ product >>> 32;
    }

    /** Brings the slots and rows of these hashes into the processor's cache, so that the misses overlap. */
    void prefetch(int[] hashes, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += slots[hashes[i] & (slots.length - 1)];
        }
        for (int i = 0; i < count && size > 0; i++) {
            int row = Math.max(0, (int) slots[hashes[i] & (slots.length - 1)] - 1);
            sum += page(row)[start(row)] + page(row)[start(row) + KEY_AT - 1];
        }
        prefetched = sum;
    }

    /** Returns the key's row, or {@link #MISSING}. */
    int find(int hash, int collection, byte[] bytes, int keyStart, int keyEnd) {
        for (int index = hash; ; index++) {
            long slot = slots[index & (slots.length - 1)];
            int row = (int) slot - 1;
            if (slot == 0) {
                return MISSING;
            }
            if ((int) (slot >>> 32) == hash && collection(row) == collection) {
                int key = start(row) + KEY_AT;
                if (Arrays.equals(page(row), key, key + intAt(row, KEY_LENGTH_AT), bytes, keyStart, keyEnd)) {
                    return row;
                }
            }
        }
    }

    /** Adds a row with no value for a key that has none, and returns it. */
    int add(int hash, int collection, byte[] bytes, int keyStart, int keyEnd) {
        int length = KEY_AT + keyEnd - keyStart;
        if (pageUsed + length > 1 << PAGE_BITS) {
            pages = pageCount < pages.length ? pages : Arrays.copyOf(pages, 2 * pageCount);
            pages[pageCount++] = new byte[Math.max(length, 1 << PAGE_BITS)];
            pageUsed = 0;
        }
        int row = (pageCount - 1) << PAGE_BITS | pageUsed;
        LittleEndian.setInt(page(row), pageUsed + COLLECTION_AT, collection);
        LittleEndian.setInt(page(row), pageUsed + KEY_LENGTH_AT, keyEnd - keyStart);
        System.arraycopy(bytes, keyStart, page(row), pageUsed + KEY_AT, keyEnd - keyStart);
        pageUsed += length;
        if (++size > slots.length / 2) {
            long[] old = slots;
            slots = new long[2 * old.length];
            for (long slot : old) {
                if (slot != 0) {
                    enter(slot);
                }
            }
        }
        enter((long) hash << 32 | (row + 1));
        return row;
    }

    private void enter(long slot) {
        int index = (int) (slot >>> 32);
        while (slots[index & (slots.length - 1)] != 0) {
            index++;
        }
        slots[index & (slots.length - 1)] = slot;
    }

    /** Notes a put. If the row has no value, the put inserts the record, at {@code newPosition}. */
    void put(int row, long version, long valueOffset, int valueLength, long newPosition) {
        byte[] page = page(row);
        valueBytes += valueLength - valueLength(row);
        if (valueLength(row) == 0) {
            LittleEndian.setLong(
                    page, start(row) + POSITION_AT, newPosition | (longAt(row, POSITION_AT) & WAS_DELETED));
        }
        LittleEndian.setLong(page, start(row), version);
        LittleEndian.setLong(page, start(row) + VALUE_OFFSET_AT, valueOffset);
        LittleEndian.setInt(page, start(row) + VALUE_LENGTH_AT, valueLength);
    }

    void delete(int row, long seq) {
        valueBytes -= valueLength(row);
        LittleEndian.setLong(page(row), start(row), seq);
        LittleEndian.setLong(page(row), start(row) + POSITION_AT, WAS_DELETED);
        LittleEndian.setInt(page(row), start(row) + VALUE_LENGTH_AT, 0);
    }

    /** Returns all rows. No row can be found or added afterwards, since this frees the slots. */
    int[] rows() {
        int[] rows = new int[size];
        int count = 0;
        for (long slot : slots) {
            if (slot != 0) {
                rows[count++] = (int) slot - 1;
            }
        }
        slots = new long[0];
        Arrays.sort(rows);
        return rows;
    }

    /** Returns the size of the values that the rows point to. */
    long valueBytes() {
        return valueBytes;
    }

    long heapBytes() {
        return ((long) pageCount << PAGE_BITS) + (long) slots.length * Long.BYTES;
    }

    String key(int row) {
        return new String(page(row), start(row) + KEY_AT, intAt(row, KEY_LENGTH_AT), UTF_8);
    }

    int collection(int row) {
        return intAt(row, COLLECTION_AT);
    }

    long version(int row) {
        return longAt(row, 0);
    }

    long valueOffset(int row) {
        return longAt(row, VALUE_OFFSET_AT);
    }

    /** Returns 0 if the last write was a delete. */
    int valueLength(int row) {
        return intAt(row, VALUE_LENGTH_AT);
    }

    /** Returns the position that the record has if it was inserted within the range. */
    long newPosition(int row) {
        return longAt(row, POSITION_AT) & ~WAS_DELETED;
    }

    /** Returns whether the range deleted the key, even if it inserted the key again later. */
    boolean wasDeleted(int row) {
        return longAt(row, POSITION_AT) < 0;
    }

    private int intAt(int row, int field) {
        return LittleEndian.intAt(page(row), start(row) + field);
    }

    private long longAt(int row, int field) {
        return LittleEndian.longAt(page(row), start(row) + field);
    }

    private byte[] page(int row) {
        return pages[row >>> PAGE_BITS];
    }

    private static int start(int row) {
        return row & ((1 << PAGE_BITS) - 1);
    }
}
