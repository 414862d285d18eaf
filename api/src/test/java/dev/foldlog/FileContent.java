package dev.foldlog;

import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * The bytes of a file at one moment. Immutable. The zeros at the end are neither held nor written, because a segment is
 * more than a megabyte long and nearly all of that is zeros.
 */
final class FileContent {
    static final FileContent EMPTY = of(new byte[0]);

    private static final int PAGE_BYTES = 4096;
    private static final byte[] ZEROS = new byte[16 * PAGE_BYTES];

    private final byte[] start;
    private final int length;

    private FileContent(byte[] start, int length) {
        this.start = start;
        this.length = length;
    }

    static FileContent of(byte[] bytes) {
        return new FileContent(bytes, bytes.length);
    }

    static FileContent read(Path file) throws IOException {
        byte[] start = {};
        int end = 0;
        int length = 0;
        try (InputStream in = Files.newInputStream(file)) {
            byte[] block = new byte[ZEROS.length];
            for (int read = in.read(block); read > 0; length += read, read = in.read(block)) {
                if (!Arrays.equals(block, 0, read, ZEROS, 0, read)) {
                    end = length + read;
                    start = end > start.length ? Arrays.copyOf(start, Math.max(end, 2 * start.length)) : start;
                    System.arraycopy(block, 0, start, length, read);
                }
            }
        }
        return new FileContent(Arrays.copyOf(start, end), length);
    }

    void writeTo(Path file) throws IOException {
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.write(start);
            out.setLength(length);
        }
    }

    int length() {
        return length;
    }

    byte[] bytes() {
        return Arrays.copyOf(start, length);
    }

    /** Returns whether this file reaches the page at {@code offset}, and has the same bytes there as the other. */
    boolean sharesPage(FileContent other, int offset) {
        return offset < length && Arrays.equals(page(offset), other.page(offset));
    }

    /** Returns this content at another length, with {@code old}'s page at each offset that {@code isOld} accepts. */
    FileContent mixedWith(FileContent old, int newLength, IntPredicate isOld) {
        byte[] mixed = Arrays.copyOf(start, Math.min(newLength, Math.max(start.length, old.start.length)));
        for (int offset = 0; offset < mixed.length; offset += PAGE_BYTES) {
            if (isOld.test(offset)) {
                System.arraycopy(old.page(offset), 0, mixed, offset, Math.min(PAGE_BYTES, mixed.length - offset));
            }
        }
        return new FileContent(mixed, newLength);
    }

    private byte[] page(int offset) {
        return offset < start.length ? Arrays.copyOfRange(start, offset, offset + PAGE_BYTES) : new byte[PAGE_BYTES];
    }
}
