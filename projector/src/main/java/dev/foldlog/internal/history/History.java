package dev.foldlog.internal.history;

import dev.foldlog.internal.frame.Frame;
import dev.foldlog.internal.log.LogCursor;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.transaction.LoggedTransaction;
import dev.foldlog.internal.transaction.TransactionDecoder;
import java.util.function.Consumer;

/** Reads transactions and finds points in time. It takes no lock and writes nothing. */
public final class History {
    private final LogReader log;

    public History(LogReader log) {
        this.log = log;
    }

    /** Visits the transactions from {@code firstSeq} to {@code lastSeq}, which must be visible. */
    public void forEach(long firstSeq, long lastSeq, Consumer<LoggedTransaction> action) {
        TransactionDecoder decoder = new TransactionDecoder();
        try (LogCursor cursor = log.cursorAfter(Math.max(0, firstSeq - 1))) {
            while (cursor.seq() < lastSeq) {
                cursor.next().forEachTransaction(decoder, firstSeq - 1, transaction -> {
                    if (transaction.seq() <= lastSeq) {
                        action.accept(transaction);
                    }
                });
            }
        }
    }

    /** Returns the last seq at or before a time, or 0 if the log starts later. Time never runs backwards in a log. */
    public long seqAt(long timeMillis) {
        long head = log.visibleSeq();
        try (LogCursor cursor = log.cursorAfter(0)) {
            while (cursor.seq() < head) {
                // All transactions of a frame have the same time.
                Frame frame = cursor.next();
                if (frame.tip().timeMillis() > timeMillis) {
                    return frame.firstSeq() - 1;
                }
            }
        }
        return head;
    }

    /** Returns the first seq of a range that starts at a point. It may lie past the head. */
    public long firstSeqFrom(Point point) {
        return point.isSeq() ? Math.max(1, point.seq()) : seqAt(Point.millis(point.start()) - 1) + 1;
    }

    /** Returns the last seq of a range that ends at a point. It may be 0, or lie past the head. */
    public long lastSeqUpTo(Point point) {
        return point.isSeq() ? point.seq() : seqAt(Point.millis(point.end()));
    }
}
