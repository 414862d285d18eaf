package dev.foldlog.internal.log.segment;

import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.Headroom;
import dev.foldlog.internal.log.disk.Mappings;
import dev.foldlog.internal.log.frame.Frame;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.MappedByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Appends frames to one segment through Chronicle's appender. Open it and append only under the append lock. */
public final class SegmentWriter implements AutoCloseable {
    /** Covers Chronicle's header and the start of its top index, which hold every address that it writes to. */
    private static final int HEADER_BYTES = 512;

    /** Covers what Chronicle uses of its metadata file: the roll cycle, and its own lock. */
    private static final int METADATA_BYTES = 1024;

    static final int PAGE_BYTES = 4096;
    private static final int ZERO_AHEAD_BYTES = 256 << 10;
    /**
     * Zeros are written in short pieces. The kernel caches each write as one unit, and maps that whole unit as soon as
     * Chronicle touches one word of it.
     */
    private static final byte[] ZEROS = new byte[4 * PAGE_BYTES];

    private final Disk disk;
    private final SegmentId id;
    private final Path path;
    private final String identity;
    private final RandomAccessFile writing;
    private final AsynchronousFileChannel syncing;
    private final MappedByteBuffer header;
    private final MappedByteBuffer metadata;
    private final Headroom headroom;
    /** Null until the first append, so that a writer which only syncs never opens the Chronicle queue. */
    private @Nullable ChronicleAppender appender;

    public SegmentWriter(Disk disk, Path directory, SegmentId id) throws IOException {
        this(disk, directory, id, null);
    }

    SegmentWriter(Disk disk, Path directory, SegmentId id, @Nullable ChronicleAppender appender) throws IOException {
        this.appender = appender;
        this.disk = disk;
        this.id = id;
        this.path = directory.resolve(SegmentId.DATA_FILE);
        this.identity = Disk.identity(path);
        this.headroom = new Headroom(directory);
        this.header = Mappings.map(path, false, 0, HEADER_BYTES);
        this.metadata = Mappings.map(directory.resolve(SegmentId.METADATA_FILE), false, 0, METADATA_BYTES);
        this.syncing = AsynchronousFileChannel.open(path, WRITE);
        this.writing = new RandomAccessFile(path.toFile(), "rw");
    }

    public SegmentId id() {
        return id;
    }

    /** Returns false if the file was deleted or replaced, so that what is appended to it would reach nobody. */
    public boolean stillInPlace() throws IOException {
        return Files.exists(path) && Disk.identity(path).equals(identity);
    }

    public int headerCrc() {
        return Digests.crc(header.clear()) ^ Digests.crc(metadata.clear());
    }

    /**
     * Reserves space for a frame by writing zeros, and returns the offset up to which space is reserved. A full disk
     * thus fails here, with the log unchanged. In a sparse mapped file it would tear a frame or crash the JVM.
     */
    public long reserve(SegmentEnd end, Frame frame) throws IOException {
        long documents = frame.length() / SegmentReader.DOCUMENT_BYTES + 1L;
        long needed = end.last().endOffset() + frame.length() + Integer.BYTES * documents + 64;
        long zeroedTo = end.zeroedTo();
        if (needed > zeroedTo) {
            // Pages written one by one are flushed one by one, which keeps the fsync of a small commit small.
            boolean small = frame.length() < ZERO_AHEAD_BYTES / 4;
            writing.seek(zeroedTo);
            for (long goal = small ? needed + ZERO_AHEAD_BYTES : needed; zeroedTo < goal; ) {
                int step = small ? PAGE_BYTES : ZEROS.length;
                disk.write(path, writing, ZEROS, 0, step);
                zeroedTo += step;
            }
        }
        headroom.requireForFrame(frame.length());
        return zeroedTo;
    }

    /** Appends a frame for which {@link #reserve} made room. After a failure the segment must not be written again. */
    public SegmentEnd append(Frame frame, long zeroedTo) throws IOException {
        if (appender == null) {
            appender = new ChronicleAppender(requireNonNull(path.getParent()));
        }
        long end = appender.append(frame, writing);
        long documents = (frame.length() - 1) / SegmentReader.DOCUMENT_BYTES + 1L;
        long start = end - SegmentReader.aligned(frame.length() + Integer.BYTES * documents);
        return new SegmentEnd(new Bookmark(frame.tip(), id, start, end), zeroedTo, headerCrc());
    }

    public void sync() throws IOException {
        disk.sync(path, syncing);
    }

    @Override
    public void close() throws IOException {
        try (writing;
                syncing) {
            if (appender != null) {
                appender.close();
            }
        }
    }
}
