package dev.foldlog.internal.projector.history;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.log.LogCursor;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.archive.Base;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.frame.FrameBuilder;
import dev.foldlog.internal.log.frame.KeyFilter;
import dev.foldlog.internal.log.transaction.Chain;
import dev.foldlog.internal.log.transaction.EventReader;
import dev.foldlog.internal.log.transaction.LoggedTransaction;
import dev.foldlog.internal.log.transaction.Tip;
import dev.foldlog.internal.log.transaction.TransactionDecoder;
import java.io.IOException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads transactions and finds points in time. It takes no lock and writes nothing. */
public final class History {
    private final LogReader log;

    public History(LogReader log) {
        this.log = log;
    }

    public TransactionReader after(long seq) {
        return new TransactionReader(log.cursorAfter(seq), seq);
    }

    /** Reads transactions in order. Each call goes on where the last one stopped. Not thread-safe. */
    public static final class TransactionReader implements AutoCloseable {
        private final TransactionDecoder decoder = new TransactionDecoder();
        private final EventReader events = new EventReader();
        private final LogCursor cursor;
        private @Nullable Frame frame;
        private long seq;
        private long @Nullable [] keyHashes;

        private TransactionReader(LogCursor cursor, long seq) {
            this.cursor = cursor;
            this.seq = seq;
        }

        /**
         * Lets the reader skip transactions that have no event with this key. It may still deliver some of them. With a
         * null key it skips none.
         */
        public TransactionReader onlyFor(@Nullable String key) {
            return onlyForAny(key == null ? List.of() : List.of(key));
        }

        /** Like {@link #onlyFor}, for any of several keys. With no keys the reader skips nothing. */
        public TransactionReader onlyForAny(Collection<String> keys) {
            keyHashes = keys.isEmpty()
                    ? null
                    : keys.stream().mapToLong(KeyFilter::hash).sorted().toArray();
            return this;
        }

        /** Visits the transactions up to {@code lastSeq}, which must be visible. */
        public void readTo(long lastSeq, Consumer<LoggedTransaction> action) {
            while (seq < lastSeq) {
                if (keyHashes != null && (frame == null || frame.lastSeq() <= seq)) {
                    cursor.skipWithout(keyHashes);
                    seq = cursor.seq();
                    if (seq >= lastSeq) {
                        return;
                    }
                }
                Frame current = frame != null && frame.lastSeq() > seq ? frame : cursor.next();
                frame = current;
                current.forEachBody((next, timeMillis, from, to) -> {
                    if (next > seq && next <= lastSeq) {
                        seq = next;
                        if (keyHashes == null || KeyFilter.anyOf(events.start(current.array(), from, to), keyHashes)) {
                            action.accept(decoder.decode(next, timeMillis, current.array(), from, to));
                        }
                    }
                });
            }
        }

        @Override
        public void close() {
            cursor.close();
        }
    }

    /**
     * Returns the seq that was the head at a time, or 0 if there was none.
     *
     * <p>Any transaction may have been dated by a wrong clock, so the dates need not rise. This first finds the seq
     * that best divides the dates up to that time from the later ones. Up to that seq, it then takes the transaction
     * with the latest date that is not after the time, which passes over those from a clock that was behind. A date
     * that is still in the future is not held against any other transaction.
     */
    public long seqAt(long timeMillis) {
        long horizonMillis = horizonMillis();
        long baseSeq = log.baseSeq();
        long endSeq = likeliestEnd(timeMillis, horizonMillis);
        if (endSeq == baseSeq) {
            return baseSeq;
        }
        // The search looks for dates no earlier than the one at endSeq. That lets it skip nearly all of the log, unless
        // that date is itself wrong.
        long latestMillis = timeOf(endSeq);
        long baseMillis = timeOf(baseSeq);
        if (baseMillis <= Math.min(timeMillis, horizonMillis)) {
            latestMillis = Math.max(latestMillis, baseMillis);
        }
        long found = baseSeq;
        try (LogCursor cursor = log.cursorAfter(baseSeq)) {
            while (cursor.seq() < endSeq) {
                cursor.skipBefore(latestMillis - 1);
                if (cursor.seq() >= endSeq) {
                    break;
                }
                long dateMillis = cursor.next().tip().timeMillis();
                if (dateMillis >= latestMillis && dateMillis <= timeMillis) {
                    found = cursor.seq();
                    latestMillis = dateMillis <= horizonMillis ? dateMillis : latestMillis;
                }
            }
        }
        return Math.min(found, endSeq);
    }

    /**
     * Returns the seq that best divides the log at a time. Each transaction dated at or before the time counts for one,
     * each dated after it counts against, and the result is the first seq at which the sum is highest. Dates after
     * {@code horizonMillis} do not count against.
     */
    private long likeliestEnd(long timeMillis, long horizonMillis) {
        long head = log.visibleSeq();
        long baseSeq = log.baseSeq();
        long baseMillis = timeOf(baseSeq);
        long found = baseSeq;
        long lead = baseSeq > 0 && baseMillis > timeMillis && baseMillis <= horizonMillis ? -1 : 0;
        long bestLead = 0;
        try (LogCursor cursor = log.cursorAfter(baseSeq)) {
            while (cursor.seq() < head) {
                lead += step(cursor, timeMillis, horizonMillis);
                if (lead > bestLead) {
                    bestLead = lead;
                    found = cursor.seq();
                }
            }
        }
        if (found == baseSeq) {
            refuseIfPruned(baseSeq, timeMillis);
        }
        return Math.min(found, head);
    }

    /**
     * Moves the cursor past some transactions that are all dated on the same side of a time. Returns their number if
     * they are dated at or before it, minus their number if after it, and 0 if also after the horizon.
     */
    private static long step(LogCursor cursor, long timeMillis, long horizonMillis) {
        long from = cursor.seq();
        cursor.skipBefore(timeMillis);
        if (cursor.seq() > from) {
            return cursor.seq() - from;
        }
        cursor.skipAfter(Math.max(timeMillis, horizonMillis));
        if (cursor.seq() > from) {
            return 0;
        }
        cursor.skipAfter(timeMillis);
        // All transactions of a frame have the same time.
        long dateMillis =
                cursor.seq() > from ? timeMillis + 1 : cursor.next().tip().timeMillis();
        return dateMillis <= timeMillis ? cursor.seq() - from : dateMillis <= horizonMillis ? from - cursor.seq() : 0;
    }

    /** Returns the horizon, which is the latest date that a correct clock can have given by now. */
    private long horizonMillis() {
        return log.options().clock().millis() + FrameBuilder.SKEW_MILLIS;
    }

    /** Returns the first seq that is dated after a time, or the one after the head. */
    private long firstSeqAfter(long timeMillis) {
        long head = log.visibleSeq();
        long baseSeq = log.baseSeq();
        try (LogCursor cursor = log.cursorAfter(baseSeq)) {
            cursor.skipBefore(timeMillis);
            for (long seq = cursor.seq(); seq < head; seq = cursor.seq()) {
                if (cursor.next().tip().timeMillis() > timeMillis) {
                    if (seq == baseSeq) {
                        refuseIfPruned(baseSeq, timeMillis);
                    }
                    return seq + 1;
                }
            }
        }
        return head + 1;
    }

    private void refuseIfPruned(long baseSeq, long timeMillis) {
        if (baseSeq > 0 && timeMillis < timeOf(baseSeq)) {
            throw LogCursor.pruned(log.directory(), baseSeq);
        }
    }

    /**
     * Returns the first seq that a prune before a point must keep.
     *
     * <p>Two kinds of date do not show how old a transaction is: a date earlier than that of a transaction before it,
     * and a date in the future. A transaction with such a date is pruned only if a later transaction is old enough to
     * be pruned, and it does not keep that later one from being pruned.
     */
    public long firstSeqToKeep(Instant time) {
        long limitMillis = millis(time);
        long horizonMillis = horizonMillis();
        long head = log.visibleSeq();
        long oldSeq = log.baseSeq();
        long baseMillis = timeOf(oldSeq);
        long latestMillis = baseMillis > horizonMillis ? 0 : baseMillis;
        try (LogCursor cursor = log.cursorAfter(oldSeq)) {
            while (cursor.seq() < head && latestMillis < limitMillis) {
                long timeMillis = cursor.next().tip().timeMillis();
                if (timeMillis >= latestMillis && timeMillis <= horizonMillis) {
                    latestMillis = timeMillis;
                    oldSeq = timeMillis < limitMillis ? cursor.seq() : oldSeq;
                }
            }
        }
        return oldSeq + 1;
    }

    /** Returns false if the layout is known not to have changed after one seq and up to another, which is visible. */
    public boolean mayChangeLayout(long afterSeq, long seq) {
        try (LogCursor cursor = log.cursorAfter(seq - 1)) {
            return cursor.next().tip().layoutSeq() > afterSeq;
        }
    }

    /** Returns a transaction's date. For a pruned transaction, it returns the date of the last one that was pruned. */
    public long timeOf(long seq) {
        return tipAt(Math.max(seq, log.baseSeq())).timeMillis();
    }

    /** Returns the tip of the log, with the hash chain's value, as it was after a visible seq. */
    public Tip tipAt(long seq) {
        long baseSeq = log.baseSeq();
        Tip[] tip = new Tip[1];
        try {
            tip[0] = Base.tip(log.directory(), baseSeq);
        } catch (IOException e) {
            throw new StoreIoException("read " + log.directory().archive(), e);
        }
        if (seq < baseSeq) {
            throw LogCursor.pruned(log.directory(), baseSeq);
        }
        if (seq == baseSeq) {
            return tip[0];
        }
        try (LogCursor cursor = log.cursorAfter(seq - 1)) {
            Frame frame = cursor.next();
            if (frame.lastSeq() == seq) {
                return frame.tip();
            }
            tip[0] = frame.firstSeq() - 1 > baseSeq ? tipAt(frame.firstSeq() - 1) : tip[0];
            Chain chain = new Chain();
            frame.forEachBody((next, timeMillis, from, to) -> tip[0] = next > baseSeq && next <= seq
                    ? chain.after(tip[0], next, timeMillis, frame.array(), from, to)
                    : tip[0]);
            return tip[0];
        }
    }

    /**
     * Returns the first seq that is dated at or after a time. It may lie past the head. A wrong clock may have given
     * some of the later transactions earlier dates, so the caller still has to check each one's.
     */
    public long firstSeqSince(Instant time) {
        return firstSeqAfter(millis(time) - 1);
    }

    /** Returns the last seq of a range that ends at a time. It may be 0. */
    public long lastSeqUntil(Instant time) {
        // A range must hold all that is dated in it, so here no later date counts against an earlier one.
        return likeliestEnd(millis(time), millis(time));
    }

    /** Like {@link Instant#toEpochMilli}, but a time too far off for that is simply before or after all others. */
    public static long millis(Instant time) {
        long limit = Long.MAX_VALUE / 2000;
        return Math.abs(time.getEpochSecond()) < limit
                ? time.toEpochMilli()
                : Long.signum(time.getEpochSecond()) * limit * 1000;
    }
}
