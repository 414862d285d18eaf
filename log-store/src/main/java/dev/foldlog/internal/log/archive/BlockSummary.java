package dev.foldlog.internal.log.archive;

import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.frame.KeyFilter;
import java.util.LongSummaryStatistics;
import java.util.stream.LongStream;

/** Gathers what an archive's index says about the frames of one block. */
final class BlockSummary {
    private final LongStream.Builder hashes = LongStream.builder();
    private final LongSummaryStatistics times = new LongSummaryStatistics();
    private long lastSeq;

    void add(Frame frame) {
        KeyFilter.collect(frame, hashes);
        times.accept(frame.tip().timeMillis());
        lastSeq = frame.lastSeq();
    }

    /** Returns the block's entry. Call it once, after the last frame. */
    Block finish(int storedBytes, int plainBytes) {
        long[] keys = KeyFilter.of(hashes.build().toArray());
        return new Block(0, storedBytes, plainBytes, lastSeq, times.getMin(), times.getMax(), keys);
    }
}
