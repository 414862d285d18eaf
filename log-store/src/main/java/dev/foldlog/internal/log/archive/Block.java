package dev.foldlog.internal.log.archive;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.ByteSource;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What an archive's index says of one zstd frame, which holds whole frames of the log. */
record Block(
        long offset,
        int storedBytes,
        int plainBytes,
        long lastSeq,
        long earliestMillis,
        long latestMillis,
        long[] keys) {
    /**
     * Reads an index entry. An entry of format 1 has no earliest time. In that format time never ran backwards, so the
     * latest time of the previous block is used.
     *
     * @param before the block before this one, if any
     */
    static Block read(ByteSource in, @Nullable Block before, boolean hasEarliest) {
        Block block = new Block(
                before == null ? 0 : before.offset + before.storedBytes,
                in.readInt(),
                in.readInt(),
                in.readLong(),
                hasEarliest ? in.readLong() : before == null ? Long.MIN_VALUE : before.latestMillis,
                in.readLong(),
                new long[Objects.checkIndex(in.readInt(), in.remaining() / Long.BYTES + 1)]);
        Arrays.setAll(block.keys, i -> in.readLong());
        return block;
    }

    void writeTo(ByteSink out) {
        out.putInt(storedBytes)
                .putInt(plainBytes)
                .putLong(lastSeq)
                .putLong(earliestMillis)
                .putLong(latestMillis)
                .putInt(keys.length);
        for (long word : keys) {
            out.putLong(word);
        }
    }
}
