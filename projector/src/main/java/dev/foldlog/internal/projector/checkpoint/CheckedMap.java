package dev.foldlog.internal.projector.checkpoint;

import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.base.bytes.LittleEndian;
import dev.foldlog.internal.log.disk.Mappings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;

/** A mapped file of any size whose blocks are checked against their CRCs when first read. Thread-safe. */
final class CheckedMap {
    static final int BLOCK_BITS = 16;

    private static final int REGION_BITS = 30;
    private static final long REGION_BYTES = 1L << REGION_BITS;

    private final Path file;
    private final long size;
    private final ByteBuffer[] regions;
    /** How many bytes the CRCs cover. The CRCs are stored right after those bytes, so this is also their offset. */
    private long checkedBytes;
    /** Which blocks have passed their check. It needs no lock, because a race only checks a block twice. */
    private boolean[] verified = {};

    CheckedMap(Path file) throws IOException {
        this.file = file;
        this.size = Files.size(file);
        this.regions = new ByteBuffer[(int) (size >>> REGION_BITS) + 1];
        for (int i = 0; i < regions.length; i++) {
            // Each region overlaps the next by eight bytes, so that a long can always be read from a single region.
            long start = i * REGION_BYTES;
            regions[i] = Mappings.map(file, false, start, Math.min(size - start, REGION_BYTES + Long.BYTES));
        }
    }

    /** Wraps bytes that fit one region. {@code name} stands for the file in an error. */
    CheckedMap(Path name, byte[] bytes) {
        this.file = name;
        this.size = bytes.length;
        this.regions = new ByteBuffer[] {ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN)};
    }

    long size() {
        return size;
    }

    /** Says how much of the file the CRCs cover. Called once, before the map is shared. */
    void cover(long bytes) {
        checkedBytes = bytes;
        verified = new boolean[(int) (bytes >>> BLOCK_BITS) + 1];
    }

    long readLong(long offset) {
        verify(offset, Long.BYTES);
        return region(offset).getLong(index(offset));
    }

    byte[] read(long offset, int length) {
        verify(offset, length);
        return readUnchecked(offset, length);
    }

    byte[] readUnchecked(long offset, int length) {
        if (offset < 0 || length < 0 || offset > size - length) {
            throw new DamagedCheckpointException(file);
        }
        byte[] bytes = new byte[length];
        for (int done = 0; done < length; ) {
            int part = (int) Math.min(length - done, REGION_BYTES - index(offset + done));
            region(offset + done).get(index(offset + done), bytes, done, part);
            done += part;
        }
        return bytes;
    }

    void verifyAll() {
        verify(0, checkedBytes);
    }

    private void verify(long offset, long length) {
        if (offset < 0 || length < 0 || offset > checkedBytes - length) {
            throw new DamagedCheckpointException(file);
        }
        for (long block = offset >>> BLOCK_BITS; block << BLOCK_BITS < offset + length; block++) {
            if (!verified[(int) block]) {
                long start = block << BLOCK_BITS;
                ByteBuffer bytes =
                        region(start).slice(index(start), (int) Math.min(1 << BLOCK_BITS, checkedBytes - start));
                if (Digests.crc(bytes)
                        != LittleEndian.intAt(readUnchecked(checkedBytes + block * Integer.BYTES, Integer.BYTES), 0)) {
                    throw new DamagedCheckpointException(file);
                }
                verified[(int) block] = true;
            }
        }
    }

    private ByteBuffer region(long offset) {
        return regions[(int) (offset >>> REGION_BITS)];
    }

    private static int index(long offset) {
        return (int) (offset & (REGION_BYTES - 1));
    }
}
