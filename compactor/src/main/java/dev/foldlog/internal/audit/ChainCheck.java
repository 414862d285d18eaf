package dev.foldlog.internal.audit;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.DamagedException;
import dev.foldlog.internal.frame.Frame;
import dev.foldlog.internal.log.LogCursor;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.transaction.Chain;
import dev.foldlog.internal.transaction.Tip;
import java.util.Arrays;

/** Recomputes every checksum and the whole hash chain. */
final class ChainCheck {
    private final Chain chain = new Chain();
    private byte[] hash = Tip.EMPTY.hash();
    private long timeMillis;

    private ChainCheck() {}

    /** Returns the tip at {@code headSeq}, which is the end of a frame. */
    static Tip run(LogReader log, long headSeq) {
        ChainCheck check = new ChainCheck();
        Tip tip = Tip.EMPTY;
        try (LogCursor cursor = log.cursorAfter(0)) {
            while (cursor.seq() < headSeq) {
                Frame frame = cursor.next();
                frame.forEachBody(
                        (seq, time, from, to) -> check.link(seq, time, check.chain.summarize(frame.array(), from, to)));
                tip = frame.tip();
                if (!Arrays.equals(check.hash, tip.hash()) || tip.timeMillis() != check.timeMillis) {
                    throw new DamagedException("the hash chain breaks at seq " + frame.firstSeq()
                            + (frame.count() > 1 ? " (in the frame that ends at " + frame.lastSeq() + ")" : "") + " in "
                            + requireNonNull(cursor.bookmark())
                                    .segment()
                                    .file(log.directory().log()) + ": history was changed after it was written");
                }
            }
        }
        return tip;
    }

    private void link(long seq, long time, byte[] summary) {
        if (time < timeMillis) {
            throw new DamagedException(
                    "time runs backwards at seq " + seq + ": history was changed after it was written");
        }
        timeMillis = time;
        hash = chain.link(hash, seq, time, summary);
    }
}
