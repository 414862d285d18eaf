package dev.foldlog.internal.log.archive;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import com.github.luben.zstd.ZstdInputStream;
import dev.foldlog.internal.log.frame.Frame;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** The frames of one block of an archive. Not thread-safe. */
final class BlockFrames implements Closeable {
    /** A larger block is decompressed as it is read, so that it never has to fit in the heap. */
    static final int MOST_WHOLE_BYTES = 4 << 20;

    static final BlockFrames NONE = new BlockFrames(InputStream.nullInputStream(), 0);

    private final InputStream plain;
    private int left;
    private boolean damaged;

    private BlockFrames(InputStream plain, int plainBytes) {
        this.plain = plain;
        this.left = plainBytes;
    }

    /** Opens a block, which is empty and damaged if it does not decompress. */
    static BlockFrames of(byte[] stored, int plainBytes) {
        try {
            if (plainBytes > MOST_WHOLE_BYTES) {
                return new BlockFrames(new ZstdInputStream(new ByteArrayInputStream(stored)), plainBytes);
            }
            byte[] whole = new byte[Math.max(0, plainBytes)];
            int length = (int) Zstd.decompressByteArray(whole, 0, whole.length, stored, 0, stored.length);
            return new BlockFrames(new ByteArrayInputStream(whole, 0, length), Math.max(1, length));
        } catch (ZstdException | IOException e) {
            return new BlockFrames(InputStream.nullInputStream(), 1);
        }
    }

    /** Returns false once every frame has been read. A damaged block always has more. */
    boolean hasMore() {
        return left > 0;
    }

    /** Returns the next frame, in {@code spare} if it fits there, or null from the first damage on. */
    @Nullable
    Frame next(byte[] spare) {
        Frame frame = null;
        try {
            frame = damaged ? null : read(spare);
        } catch (IOException doesNotDecompress) {
            // It is damage, like a frame that fails its checksum.
        }
        damaged = frame == null || !frame.intact();
        if (frame == null || damaged) {
            return null;
        }
        left -= frame.length();
        return frame;
    }

    private @Nullable Frame read(byte[] spare) throws IOException {
        byte[] header = plain.readNBytes(Frame.HEADER_BYTES);
        int length = header.length < Frame.HEADER_BYTES ? 0 : Frame.claimedLength(header, 0);
        if (length < Frame.HEADER_BYTES || length > Math.min(left, Frame.MAX_BYTES)) {
            return null;
        }
        byte[] bytes = length > spare.length ? new byte[length] : spare;
        System.arraycopy(header, 0, bytes, 0, header.length);
        int rest = length - header.length;
        // After the last frame, reading on to the end makes zstd check the block's own checksum.
        boolean whole = plain.readNBytes(bytes, header.length, rest) == rest && (length < left || plain.read() < 0);
        return whole ? new Frame(bytes, length) : null;
    }

    @Override
    public void close() throws IOException {
        plain.close();
    }
}
