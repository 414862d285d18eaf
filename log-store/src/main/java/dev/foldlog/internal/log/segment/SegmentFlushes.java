package dev.foldlog.internal.log.segment;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.foldlog.internal.log.disk.Flush;
import dev.foldlog.internal.log.disk.Machine;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.MappedByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Chooses how a segment is flushed. Every append also changes Chronicle's header, on the first page of the file, and
 * writing that page adds a fifth to the time of a small commit. Nothing in it is needed after a crash: frames are found
 * without it, and the segment is then never appended to again. So on Linux, where {@code msync} is an
 * {@code fdatasync} of a range, small commits flush only a map of the part that is being filled.
 *
 * <p>The holder of the sync guard is the only user.
 */
final class SegmentFlushes implements Closeable {
    /** With less room left, the file is about to outgrow a new map. */
    private static final int ROOM_WORTH_MAPPING = 64 << 10;

    // Both stay open from before the first append, since only such a descriptor is sure to be told of a write error.
    private final AsynchronousFileChannel descriptor;
    private final FileChannel mappable;

    private @Nullable MappedRange range;

    private record MappedRange(long start, MappedByteBuffer map) implements Flush {
        @Override
        public void run() throws IOException {
            try {
                map.force();
            } catch (UncheckedIOException e) {
                throw new IOException(e.getMessage(), e);
            }
        }

        @Override
        public boolean covers(long offset) {
            return offset >= start && offset - start < map.capacity();
        }
    }

    SegmentFlushes(Path file) throws IOException {
        descriptor = AsynchronousFileChannel.open(file, WRITE);
        try {
            mappable = FileChannel.open(file, READ, WRITE);
        } catch (IOException e) {
            descriptor.close();
            throw e;
        }
    }

    Flush whole() {
        return Flush.of(descriptor);
    }

    /**
     * Returns a flush that makes every frame up to {@code end} durable. The caller runs it, and if it fails, gives the
     * segment up. So what lies before a new map is on disk by the time that the map is used.
     */
    Flush upTo(SegmentEnd end) {
        if (range != null && range.covers(end.zeroedTo() - 1)) {
            return range;
        }
        long start = Zeros.pageOf(end.last().endOffset());
        if (Machine.isLinux()
                && end.zeroedTo() - start >= ROOM_WORTH_MAPPING
                && !Thread.currentThread().isInterrupted()) {
            try {
                // The range is within the file, so this does not extend it.
                range = new MappedRange(
                        start, mappable.map(FileChannel.MapMode.READ_WRITE, start, mappable.size() - start));
            } catch (IOException noMap) {
                // An interrupt has closed the channel, or the process may map no more. Flushing whole needs no map.
            }
        }
        return whole();
    }

    @Override
    public void close() throws IOException {
        try (mappable) {
            descriptor.close();
        }
    }
}
