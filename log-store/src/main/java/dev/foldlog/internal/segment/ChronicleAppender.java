package dev.foldlog.internal.segment;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.frame.Frame;
import java.io.IOException;
import java.nio.file.Path;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;

/** One open Chronicle queue, to which frames go as documents. */
final class ChronicleAppender implements AutoCloseable {
    private final SingleChronicleQueue queue;
    private final ExcerptAppender appender;

    /** Chronicle's view of the array that frames come in, which is mostly the same one. */
    private Bytes<byte[]> source = Bytes.wrapForRead(new byte[1]);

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

    /** Returns where the frame ends in the file. */
    long append(Frame frame) throws IOException {
        try {
            if (source.underlyingObject() != frame.array()) {
                source = Bytes.wrapForRead(frame.array());
                source.singleThreadedCheckDisabled(true);
            }
            for (int done = 0; done < frame.length(); done += SegmentReader.DOCUMENT_BYTES) {
                appender.writeBytes(source.readPositionRemaining(
                        done, Math.min(frame.length() - done, SegmentReader.DOCUMENT_BYTES)));
            }
            return SegmentReader.aligned(requireNonNull(appender.wire()).bytes().writePosition());
        } catch (RuntimeException | InternalError e) {
            throw new IOException("Chronicle failed on " + queue.file() + ": " + e, e);
        }
    }

    @Override
    public void close() {
        queue.close();
    }
}
