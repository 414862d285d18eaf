package dev.foldlog.internal.log.segment;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.log.frame.Frame;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import net.openhft.chronicle.bytes.BytesOut;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;

/** One open Chronicle queue, to which frames go as documents. */
final class ChronicleAppender implements AutoCloseable {
    /**
     * From this size on, a payload is written through the file's descriptor instead of the map. Each mapped page costs
     * a fault when it is written, and must be write-protected again at the fsync.
     */
    private static final int LARGE_BYTES = 6 << 10;

    private final SingleChronicleQueue queue;
    private final ExcerptAppender appender;

    ChronicleAppender(Path directory) throws IOException {
        SingleChronicleQueue opened = null;
        try {
            opened = ChronicleRuntime.openQueue(directory);
            appender = opened.createAppender();
            appender.singleThreadedCheckDisabled(true);
            queue = opened;
        } catch (RuntimeException | InternalError e) {
            if (opened != null) {
                opened.close();
            }
            throw new IOException("Chronicle cannot open " + directory + ": " + e, e);
        }
    }

    /** Returns where the frame ends in the queue's {@code file}. */
    long append(Frame frame, RandomAccessFile file) throws IOException {
        try {
            for (int done = 0; done < frame.length(); done += SegmentReader.DOCUMENT_BYTES) {
                int from = done;
                int length = Math.min(frame.length() - done, SegmentReader.DOCUMENT_BYTES);
                appender.writeBytes(document -> fill(document, file, frame.array(), from, length));
            }
            return SegmentReader.aligned(requireNonNull(appender.wire()).bytes().writePosition());
        } catch (RuntimeException | InternalError e) {
            throw new IOException("Chronicle failed on " + queue.file() + ": " + e, e);
        }
    }

    private static void fill(BytesOut<?> document, RandomAccessFile file, byte[] array, int from, int length) {
        if (length < LARGE_BYTES) {
            document.write(array, from, length);
            return;
        }
        try {
            file.seek(document.writePosition());
            file.write(array, from, length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        document.writeSkip(length);
    }

    @Override
    public void close() {
        queue.close();
    }
}
