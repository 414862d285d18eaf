package dev.foldlog.internal.log.segment;

import dev.foldlog.internal.base.bytes.LittleEndian;
import dev.foldlog.internal.log.frame.Frame;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.AccessMode;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads frames from a segment's file. Chronicle's own tailer checks nothing and needs JVM flags, so this does not use
 * it.
 *
 * <p>The file is a run of documents, each a 32-bit word and a payload, aligned to 4. The word holds the length in bits
 * 0-29; bit 30 marks Chronicle's own documents, and bit 31 an unfinished one. A frame fills one document, or several of
 * {@link #DOCUMENT_BYTES} and a last one.
 */
public final class SegmentReader implements FrameSource {
    static final int DOCUMENT_BYTES = 128 << 10;

    private static final int METADATA = 1 << 30;
    private static final int SMALLEST_READ = 4 << 10;
    private static final int LARGEST_READ = 256 << 10;
    private static final int RETAINED_BYTES = 8 << 20;
    private static final byte[] ZEROS = new byte[1024];

    private final SegmentId id;
    private final Path path;
    private final RandomAccessFile file;
    private byte[] window = new byte[SMALLEST_READ];
    private long windowOffset;
    private int windowLength;
    private int readAhead = SMALLEST_READ;
    private byte[] frameBytes = new byte[SMALLEST_READ];
    private long frameOffset;
    private long offset;
    private final long limit;

    public SegmentReader(Path log, SegmentId id) throws IOException {
        this(log, id, Long.MAX_VALUE);
    }

    /** Reads the file as if it ended at {@code limit}. */
    public SegmentReader(Path log, SegmentId id, long limit) throws IOException {
        this.limit = limit;
        this.id = id;
        this.path = id.file(log);
        path.getFileSystem().provider().checkAccess(path, AccessMode.READ); // To tell "missing" from "denied".
        this.file = new RandomAccessFile(path.toFile(), "r");
    }

    @Override
    public Path path() {
        return path;
    }

    @Override
    public Bookmark bookmarkAfter(Frame frame) {
        return new Bookmark(frame.tip(), id, frameOffset, offset);
    }

    @Override
    public boolean resumeAt(Bookmark bookmark) throws IOException {
        int at = !bookmark.segment().equals(id) ? -1 : load(bookmark.frameOffset(), Integer.BYTES + Frame.HEADER_BYTES);
        if (at < 0 || file.length() < bookmark.endOffset()) {
            return false;
        }
        byte[] header = Arrays.copyOfRange(window, at + Integer.BYTES, at + Integer.BYTES + Frame.HEADER_BYTES);
        if (!new Frame(header, header.length).tip().sameAs(bookmark.tip())) {
            return false;
        }
        offset = bookmark.endOffset();
        return true;
    }

    @Override
    public @Nullable Frame next() throws IOException {
        Frame frame = frameAfterMetadata();
        if (frame == null) {
            // What was read ahead may be older than the frame.
            windowLength = 0;
            readAhead = SMALLEST_READ;
            frame = frameAfterMetadata();
        }
        return frame;
    }

    @Override
    public @Nullable Frame search() throws IOException {
        for (long at = offset; load(at, Integer.BYTES) >= 0; at += Integer.BYTES) {
            Frame frame = frameAt(at);
            if (frame != null) {
                return frame;
            }
        }
        return null;
    }

    /** Returns the end of the last byte at or after {@code from} that is not zero, or {@code from}. */
    public long endOfData(long from) throws IOException {
        long end = from;
        for (long at = from; load(at, 1) >= 0; at = windowOffset + windowLength) {
            int last = windowLength;
            // Most of a segment's file is zeros, and comparing a block of them is much faster than testing each byte.
            while (last >= ZEROS.length && Arrays.equals(window, last - ZEROS.length, last, ZEROS, 0, ZEROS.length)) {
                last -= ZEROS.length;
            }
            while (last > 0 && window[last - 1] == 0) {
                last--;
            }
            if (last > 0) {
                end = Math.max(end, windowOffset + last);
            }
        }
        return end;
    }

    private @Nullable Frame frameAfterMetadata() throws IOException {
        long at = offset;
        for (int word = wordAt(at); word > METADATA; word = wordAt(at)) {
            at = aligned(at + Integer.BYTES + word - METADATA);
        }
        return frameAt(at);
    }

    private @Nullable Frame frameAt(long start) throws IOException {
        int header = load(start, Integer.BYTES + Frame.HEADER_BYTES);
        if (header < 0) {
            return null;
        }
        int length = Frame.claimedLength(window, header + Integer.BYTES);
        if (length < Frame.HEADER_BYTES
                || length > Frame.MAX_BYTES
                || wordAt(start) != Math.min(length, DOCUMENT_BYTES)
                || (length > DOCUMENT_BYTES && length > file.length() - start)) {
            return null;
        }
        if (length > frameBytes.length || frameBytes.length > RETAINED_BYTES) {
            frameBytes = new byte[length + Math.min(length, DOCUMENT_BYTES)];
        }
        long at = start;
        for (int done = 0; done < length; ) {
            int part = Math.min(length - done, DOCUMENT_BYTES);
            int document = load(at, Integer.BYTES + part);
            if (document < 0 || LittleEndian.intAt(window, document) != part) {
                return null;
            }
            System.arraycopy(window, document + Integer.BYTES, frameBytes, done, part);
            done += part;
            at = aligned(at + Integer.BYTES + part);
        }
        Frame frame = new Frame(frameBytes, length);
        if (!frame.intact()) {
            return null;
        }
        frameOffset = start;
        offset = at;
        return frame;
    }

    private int wordAt(long at) throws IOException {
        int index = load(at, Integer.BYTES);
        return index < 0 ? 0 : LittleEndian.intAt(window, index);
    }

    /** Brings a range of the file into the window, and returns its index there; or -1 if the file is too short. */
    private int load(long at, int length) throws IOException {
        if (at < windowOffset || at + length > windowOffset + windowLength) {
            if (at + length > limit) {
                return -1;
            }
            int wanted = (int) Math.min(Math.max(length, readAhead), limit - at);
            readAhead = Math.min(LARGEST_READ, readAhead * 2);
            if (wanted > window.length) {
                window = new byte[wanted];
            }
            file.seek(at);
            windowOffset = at;
            windowLength = 0;
            while (windowLength < length) {
                int read = file.read(window, windowLength, wanted - windowLength);
                if (read < 0) {
                    return -1;
                }
                windowLength += read;
            }
        }
        return (int) (at - windowOffset);
    }

    static long aligned(long offset) {
        return (offset + 3) & ~3L;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
