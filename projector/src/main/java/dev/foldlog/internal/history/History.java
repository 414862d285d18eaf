package dev.foldlog.internal.history;

import dev.foldlog.internal.frame.Frame;
import dev.foldlog.internal.log.LogCursor;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.transaction.LoggedTransaction;
import dev.foldlog.internal.transaction.TransactionDecoder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads transactions and finds points in time. It takes no lock and writes nothing. */
public final class History {
    private final LogReader log;

    public History(LogReader log) {
        this.log = log;
    }

    /** Visits the transactions from {@code firstSeq} to {@code lastSeq}, which must be visible. */
    public void forEach(long firstSeq, long lastSeq, Consumer<LoggedTransaction> action) {
        try (Reader reader = after(Math.max(0, firstSeq - 1))) {
            reader.readTo(lastSeq, action);
        }
    }

    public Reader after(long seq) {
        return new Reader(log.cursorAfter(seq), seq);
    }

    /** Reads on from where it stopped. Not thread-safe. */
    public static final class Reader implements AutoCloseable {
        private final TransactionDecoder decoder = new TransactionDecoder();
        private final LogCursor cursor;
        private @Nullable Frame frame;
        private long seq;

        private Reader(LogCursor cursor, long seq) {
            this.cursor = cursor;
            this.seq = seq;
        }

        /** Visits the transactions up to {@code lastSeq}, which must be visible. */
        public void readTo(long lastSeq, Consumer<LoggedTransaction> action) {
            while (seq < lastSeq) {
                Frame current = frame != null && frame.lastSeq() > seq ? frame : cursor.next();
                frame = current;
                current.forEachBody((next, timeMillis, from, to) -> {
                    if (next > seq && next <= lastSeq) {
                        seq = next;
                        action.accept(decoder.decode(next, timeMillis, current.array(), from, to));
                    }
                });
            }
        }

        @Override
        public void close() {
            cursor.close();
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

    public long timeOf(long seq) {
        try (LogCursor cursor = log.cursorAfter(seq - 1)) {
            return cursor.next().tip().timeMillis();
        }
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
