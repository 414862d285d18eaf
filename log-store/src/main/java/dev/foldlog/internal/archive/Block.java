package dev.foldlog.internal.archive;

import dev.foldlog.internal.bytes.ByteSink;
import dev.foldlog.internal.bytes.ByteSource;
import java.util.Arrays;
import java.util.Objects;

/** What an archive's index says of one zstd frame, which holds whole frames of the log. */
record Block(long offset, int storedBytes, int plainBytes, long lastSeq, long lastTimeMillis, long[] keys) {
    static Block read(ByteSource in, long offset) {
        Block block = new Block(
                offset,
                in.readInt(),
                in.readInt(),
                in.readLong(),
                in.readLong(),
                new long[Objects.checkIndex(in.readInt(), in.remaining() / Long.BYTES + 1)]);
        Arrays.setAll(block.keys, i -> in.readLong());
        return block;
    }

    void writeTo(ByteSink out) {
        out.putInt(storedBytes)
                .putInt(plainBytes)
                .putLong(lastSeq)
                .putLong(lastTimeMillis)
                .putInt(keys.length);
        for (long word : keys) {
            out.putLong(word);
        }
    }
}
