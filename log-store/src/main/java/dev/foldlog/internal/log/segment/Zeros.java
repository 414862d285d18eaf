package dev.foldlog.internal.log.segment;

import dev.foldlog.internal.log.disk.Disk;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;

/**
 * Writes zeros ahead of a segment's end, so that a full disk fails here, with the log unchanged. In a sparse mapped file
 * it would tear a frame or crash the JVM.
 *
 * <p>The kernel caches each write of zeros as one unit. Large units cost it less. But when Chronicle changes one word
 * through its map, the next fsync has to write-protect and flush the whole unit. So a page that Chronicle will touch
 * before an fsync is written on its own.
 */
final class Zeros {
    static final int PAGE_BYTES = 4096;

    private static final int LARGE_FRAME_BYTES = 64 << 10;

    /** Small frames get this much room at a time. */
    private static final int AHEAD_BYTES = 256 << 10;

    /**
     * How far a busy writer stays behind the end of its zeros. If a reader came near that end, the kernel would read
     * ahead, and cache what follows in large units.
     */
    private static final int LEAD_BYTES = 1 << 20;

    private static final int FRAMES_UNTIL_BUSY = 32;

    private static final byte[] ZEROS = new byte[SegmentReader.DOCUMENT_BYTES];

    private final Disk disk;
    private final Path path;
    private final RandomAccessFile file;
    private long smallFrames;

    Zeros(Disk disk, Path path, RandomAccessFile file) {
        this.disk = disk;
        this.path = path;
        this.file = file;
    }

    /**
     * Makes room for a frame, and returns the offset up to which there are zeros.
     *
     * @param durable whether an fsync follows each frame
     */
    long makeRoom(SegmentEnd end, int frameBytes, boolean durable) throws IOException {
        long start = end.last().endOffset();
        long documents = frameBytes / SegmentReader.DOCUMENT_BYTES + 1L;
        long frameEnd = start + frameBytes + Integer.BYTES * documents;
        boolean large = frameBytes >= LARGE_FRAME_BYTES;
        long needed = frameEnd + 64 + (!large && ++smallFrames > FRAMES_UNTIL_BUSY ? LEAD_BYTES : 0);
        long at = end.zeroedTo();
        if (needed <= at) {
            return at;
        }
        if (large) {
            // Chronicle touches only the first word of each document, and the word after the last.
            for (long word = start; word < frameEnd; word += Integer.BYTES + SegmentReader.DOCUMENT_BYTES) {
                at = fill(fill(at, pageOf(word), ZEROS.length), word + Integer.BYTES, PAGE_BYTES);
            }
            return fill(fill(at, pageOf(frameEnd - Integer.BYTES), ZEROS.length), needed, PAGE_BYTES);
        }
        return fill(at, pageOf(needed + AHEAD_BYTES), durable ? PAGE_BYTES : ZEROS.length);
    }

    static long pageOf(long offset) {
        return offset - offset % PAGE_BYTES;
    }

    /** Writes whole pages from {@code from} until it has reached {@code goal}, and returns where it stopped. */
    private long fill(long from, long goal, int pieceBytes) throws IOException {
        long at = from;
        if (at < goal) {
            file.seek(at);
        }
        while (at < goal) {
            int length = (int) Math.min(pieceBytes, Math.max(PAGE_BYTES, goal - at));
            disk.write(path, file, ZEROS, 0, length);
            at += length;
        }
        return at;
    }
}
