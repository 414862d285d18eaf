package dev.foldlog.internal.base.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** A growing byte array. Unlike {@link ByteArrayOutputStream}, it is not synchronized and gives access to its array. */
public final class ByteSink {
    private byte[] array;
    private int size;

    public ByteSink(int capacity) {
        array = new byte[capacity];
    }

    public ByteSink put(int oneByte) {
        ensure(1);
        array[size++] = (byte) oneByte;
        return this;
    }

    public ByteSink put(byte[] bytes) {
        return put(bytes, 0, bytes.length);
    }

    public ByteSink put(byte[] bytes, int from, int to) {
        ensure(to - from);
        System.arraycopy(bytes, from, array, size, to - from);
        size += to - from;
        return this;
    }

    public ByteSink putUtf8(String text) {
        return put(text.getBytes(UTF_8));
    }

    /** Writes short text that is known to be ASCII, without a copy. */
    public ByteSink putAscii(String text) {
        ensure(text.length());
        byte[] bytes = array;
        int start = size;
        for (int i = 0; i < text.length(); i++) {
            bytes[start + i] = (byte) text.charAt(i);
        }
        size = start + text.length();
        return this;
    }

    public ByteSink putInt(int value) {
        ensure(Integer.BYTES);
        LittleEndian.setInt(array, size, value);
        size += Integer.BYTES;
        return this;
    }

    public ByteSink putLong(long value) {
        ensure(Long.BYTES);
        LittleEndian.setLong(array, size, value);
        size += Long.BYTES;
        return this;
    }

    /** Writes a number in seven bits to a byte, lowest first. A byte's high bit says that another byte follows. */
    public ByteSink putVarint(int value) {
        int rest = value;
        for (; rest >= 0x80; rest >>>= 7) {
            put(rest | 0x80);
        }
        return put(rest);
    }

    public static int varintBytes(int value) {
        return (38 - Integer.numberOfLeadingZeros(value | 1)) / 7;
    }

    /** Writes the length as a varint, then the bytes. */
    public ByteSink putSized(byte[] bytes) {
        return putVarint(bytes.length).put(bytes);
    }

    public ByteSink putString(String text) {
        return putSized(text.getBytes(UTF_8));
    }

    /** Writes the content to a stream, and empties this sink. */
    public void drain(OutputStream stream) throws IOException {
        stream.write(array, 0, size);
        size = 0;
    }

    /** Like {@link #drain}, once there is enough to be worth a write. */
    public void drainIfFull(OutputStream stream) throws IOException {
        if (size >= 128 << 10) {
            drain(stream);
        }
    }

    public int size() {
        return size;
    }

    public void truncate(int newSize) {
        size = newSize;
    }

    /** Returns the backing array, which is valid up to {@link #size} and until the next write. */
    public byte[] array() {
        return array;
    }

    /** Returns the content, without a copy if the capacity was exact. The sink must not be rewritten afterwards. */
    public byte[] finish() {
        return size == array.length ? array : copy();
    }

    public byte[] copy() {
        return Arrays.copyOf(array, size);
    }

    private void ensure(int more) {
        if (more > array.length - size) {
            grow(more);
        }
    }

    private void grow(int more) {
        long grown = Math.min(Integer.MAX_VALUE - 8, array.length * 3L / 2 + 16);
        array = Arrays.copyOf(array, Math.max(Math.addExact(size, more), (int) grown));
    }
}
