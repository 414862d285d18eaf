package dev.foldlog.internal.log.segment;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.Headroom;
import dev.foldlog.internal.log.disk.Mappings;
import dev.foldlog.internal.log.frame.Frame;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.MappedByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Appends frames to one segment through Chronicle's appender. Open it and append only under the append lock. */
public final class SegmentWriter implements AutoCloseable {
    /** Covers Chronicle's header and the start of its top index, which hold every address that it writes to. */
    private static final int HEADER_BYTES = 512;

    /** Covers what Chronicle uses of its metadata file: the roll cycle, and its own lock. */
    private static final int METADATA_BYTES = 1024;

    private final Disk disk;
    private final SegmentId id;
    private final Path path;
    private final String identity;
    private final RandomAccessFile writing;
    private final SegmentFlushes flushes;
    private final MappedByteBuffer header;
    private final MappedByteBuffer metadata;
    private final Headroom headroom;
    private final Zeros zeros;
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
        this.flushes = new SegmentFlushes(path);
        this.writing = new RandomAccessFile(path.toFile(), "rw");
        this.zeros = new Zeros(disk, path, writing);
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

    /** Reserves space for a frame as {@link Zeros#makeRoom} does, and returns the offset up to which it is reserved. */
    public long reserve(SegmentEnd end, Frame frame, boolean durable) throws IOException {
        long zeroedTo = zeros.makeRoom(end, frame.length(), durable);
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
        disk.sync(path, flushes.whole());
    }

    /**
     * Makes the frames up to {@code end} durable, or all frames if that is null. The caller holds the sync guard, and
     * need not hold the append lock.
     */
    public void syncUpTo(@Nullable SegmentEnd end) throws IOException {
        disk.sync(path, end == null ? flushes.whole() : flushes.upTo(end));
    }

    @Override
    public void close() throws IOException {
        try (writing;
                flushes) {
            if (appender != null) {
                appender.close();
            }
        }
    }
}
