package dev.foldlog.internal.segment;

import dev.foldlog.internal.frame.Frame;
import dev.foldlog.internal.frame.FrameBuilder;
import dev.foldlog.internal.transaction.EncodedTransaction;
import dev.foldlog.internal.transaction.Tip;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Packs transactions into the frames of a segment that is not yet part of the log. */
public final class SegmentFiller {
    private static final int FRAME_BYTES = 256 << 10;

    private final NewSegment segment;
    private final FrameBuilder builder = new FrameBuilder();

    public SegmentFiller(NewSegment segment, Tip start) {
        this.segment = segment;
        builder.start(start, 0);
    }

    /** Adds a transaction. All those of one frame have the same time. */
    public void add(EncodedTransaction transaction, long timeMillis) {
        if (timeMillis > builder.timeMillis() || builder.sizeBytes() > FRAME_BYTES) {
            flush();
        }
        builder.at(timeMillis).add(transaction);
    }

    public void flush() {
        if (!builder.isEmpty()) {
            // The segment is whole on disk before it exists, so each frame may vouch for itself.
            Frame frame = builder.finish(builder.seq());
            try {
                segment.append(frame);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            builder.start(frame.tip(), 0);
        }
    }
}
