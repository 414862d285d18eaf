package dev.foldlog.internal.log.segment;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.ByteSource;
import dev.foldlog.internal.log.transaction.Tip;

/**
 * A place in the log just after a frame, from which reading can go on without a search.
 *
 * @param frameOffset where that frame starts in the segment's file
 * @param endOffset where the next one starts
 */
public record Bookmark(Tip tip, SegmentId segment, long frameOffset, long endOffset) {
    public static final int BYTES = Tip.BYTES + 4 * Long.BYTES;

    public static Bookmark read(ByteSource in) {
        return new Bookmark(Tip.read(in), new SegmentId(in.readLong(), in.readLong()), in.readLong(), in.readLong());
    }

    public ByteSink writeTo(ByteSink out) {
        return tip.writeTo(out)
                .putLong(segment.generation())
                .putLong(segment.firstSeq())
                .putLong(frameOffset)
                .putLong(endOffset);
    }

    public long seq() {
        return tip.seq();
    }
}
