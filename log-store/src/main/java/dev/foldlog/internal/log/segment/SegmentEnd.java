package dev.foldlog.internal.log.segment;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.ByteSource;

/**
 * What one writer tells the next about the segment that both append to.
 *
 * @param zeroedTo the offset up to which space on disk was reserved by writing zeros
 * @param headerCrc the checksum of Chronicle's header and metadata, which tell Chronicle where to write and have no
 *     checksum of their own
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
