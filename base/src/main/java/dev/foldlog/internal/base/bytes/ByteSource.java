package dev.foldlog.internal.base.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Objects;

/** Reads what {@link ByteSink} wrote. Reading past the end throws {@link IndexOutOfBoundsException}. */
public final class ByteSource {
    private final byte[] array;
    private final int end;
    private int position;

    public ByteSource(byte[] array) {
        this(array, 0, array.length);
    }

    public ByteSource(byte[] array, int from, int to) {
        this.array = array;
        this.position = from;
        this.end = to;
    }

    public int position() {
        return position;
    }

    public int remaining() {
        return end - position;
    }

    public boolean hasMore() {
        return position < end;
    }

    /** Steps over {@code length} bytes and returns where they start. */
    public int skip(int length) {
        int start = Objects.checkFromIndexSize(position, length, end);
        position += length;
        return start;
    }

    public int readByte() {
        return array[skip(1)] & 0xff;
    }

    public int readInt() {
        return LittleEndian.intAt(array, skip(Integer.BYTES));
    }

    public long readLong() {
        return LittleEndian.longAt(array, skip(Long.BYTES));
    }

    public int readVarint() {
        int value = 0;
        for (int shift = 0; ; shift += 7) {
            int next = readByte();
            value |= (next & 0x7f) << shift;
            if (next < 0x80) {
                return value;
            }
        }
    }

    public byte[] readBytes(int length) {
        int start = skip(length);
        return Arrays.copyOfRange(array, start, position);
    }

    public String readString() {
        int length = readVarint();
        return new String(array, skip(length), length, UTF_8);
    }
}
