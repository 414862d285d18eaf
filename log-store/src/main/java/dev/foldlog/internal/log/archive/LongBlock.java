package dev.foldlog.internal.log.archive;

import com.github.luben.zstd.ZstdOutputStream;
import dev.foldlog.internal.log.frame.Frame;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Writes frames with large values as one block of an archive. A record that is changed often is logged whole each time,
 * so the compressor is given a window that reaches back to the version before. Nothing is held in the heap.
 */
final class LongBlock extends OutputStream {
    /** 32 MiB, which is twice the largest record. */
    private static final int WINDOW_BITS = 25;

    /** A reader has to decompress a block from its start, and holds its compressed bytes in the heap. */
    private static final int MOST_PLAIN_BYTES = 128 << 20;

    private static final int MOST_STORED_BYTES = 24 << 20;

    /** One damaged byte costs the rest of its block, so a block holds only a few versions, and little else. */
    private static final int MOST_LARGE_FRAMES = 8;

    private static final int MOST_SMALL_BYTES = 256 << 10;

    private final OutputStream file;
    private final ZstdOutputStream zstd;
    private int plainBytes;
    private int storedBytes;

    private int largeFrames;

    /** The size of the frames that have no large value. */
    private int smallBytes;

    LongBlock(OutputStream file) throws IOException {
        this.file = file;
        this.zstd = new ZstdOutputStream(this)
                .setLevel(ArchiveWriter.LEVEL)
                .setChecksum(true)
                .setLong(WINDOW_BITS);
    }

    void add(Frame frame, boolean hasLargeValue) throws IOException {
        zstd.write(frame.array(), 0, frame.length());
        plainBytes += frame.length();
        largeFrames += hasLargeValue ? 1 : 0;
        smallBytes += hasLargeValue ? 0 : frame.length();
    }

    boolean isFull() {
        return plainBytes > MOST_PLAIN_BYTES
                || storedBytes > MOST_STORED_BYTES
                || largeFrames == MOST_LARGE_FRAMES
                || smallBytes > MOST_SMALL_BYTES;
    }

    /** Writes the end of the block, and frees the compressor. The file stays open. */
    void finish() throws IOException {
        zstd.close();
    }

    int plainBytes() {
        return plainBytes;
    }

    int storedBytes() {
        return storedBytes;
    }

    @Override
    public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte});
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
        file.write(bytes, from, length);
        storedBytes += length;
    }
}
