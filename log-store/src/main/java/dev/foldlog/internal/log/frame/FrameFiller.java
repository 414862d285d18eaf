package dev.foldlog.internal.log.frame;

import dev.foldlog.internal.log.transaction.EncodedTransaction;
import dev.foldlog.internal.log.transaction.Tip;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Packs transactions into the frames of a file that is not yet part of the log. */
public final class FrameFiller {
    private static final int FRAME_BYTES = 256 << 10;

    /** Takes each frame. */
    public interface FrameSink {
        void append(Frame frame) throws IOException;
    }

    private final FrameSink out;
    private final FrameBuilder builder = new FrameBuilder();

    public FrameFiller(FrameSink out, Tip start) {
        this.out = out;
        builder.start(start, start.timeMillis());
    }

    /** Adds a transaction. With a time of 0, it is dated like the one before it. */
    public void add(EncodedTransaction transaction, long timeMillis) {
        long date = timeMillis == 0 ? builder.timeMillis() : FrameBuilder.timeAfter(builder.timeMillis(), timeMillis);
        // All transactions of a frame have the same time.
        if (date != builder.timeMillis() || builder.sizeBytes() > FRAME_BYTES) {
            flush();
            builder.start(builder.before(), date);
        }
        builder.add(transaction);
    }

    public void flush() {
        if (!builder.isEmpty()) {
            // The file is synced before it becomes part of the log, so each frame can say that its own last seq is on
            // disk.
            Frame frame = builder.finish(builder.seq());
            try {
                out.append(frame);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            builder.start(frame.tip(), builder.timeMillis());
        }
    }
}
