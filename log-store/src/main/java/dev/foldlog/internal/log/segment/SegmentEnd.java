package dev.foldlog.internal.log.segment;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.ByteSource;

/**
 * What one writer tells the next about the segment that both append to.
 *
 * @param zeroedTo up to where the file has blocks on disk
 * @param headerCrc of Chronicle's header, which tells it where to write and has no checksum of its own
 */
public record SegmentEnd(Bookmark last, long zeroedTo, int headerCrc) {
    public static final int BYTES = Bookmark.BYTES + Long.BYTES + Integer.BYTES;

    public static SegmentEnd read(ByteSource in) {
        return new SegmentEnd(Bookmark.read(in), in.readLong(), in.readInt());
    }

    public ByteSink writeTo(ByteSink out) {
        return last.writeTo(out).putLong(zeroedTo).putInt(headerCrc);
    }
}
