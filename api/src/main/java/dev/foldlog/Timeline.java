package dev.foldlog;

import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.log.LogCursor;
import dev.foldlog.internal.log.Watch;
import dev.foldlog.internal.log.transaction.Tip;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.ObjLongConsumer;

/** A store's transactions by their seqs and dates. It is for tools that browse or follow the history. Thread-safe. */
public final class Timeline {
    private final StoreReader reader;

    Timeline(StoreReader reader) {
        this.reader = reader;
    }

    /** Returns the seq of the last transaction that was acknowledged. */
    public long head() {
        return reader.head();
    }

    /** Returns the last seq that was pruned, or 0. */
    public long prunedSeq() {
        return reader.log().baseSeq();
    }

    /**
     * Returns a number that changes whenever past history is rewritten, as by an erasure or a repair. Discard anything
     * that you have cached of the past when it changes.
     */
    public long rewrites() {
        return reader.log().cuts();
    }

    /**
     * Returns its argument, after checking that it is a seq from 1 up to the head.
     *
     * @throws NotFoundException if it is not
     */
    public long require(long seq) {
        return reader.existing(seq);
    }

    /**
     * Checks that the changes from a seq on can still be read.
     *
     * @throws NotFoundException if that seq was pruned
     */
    public void requireKept(long seq) {
        if (seq <= prunedSeq()) {
            throw LogCursor.pruned(reader.directory(), prunedSeq());
        }
    }

    /**
     * Returns the seq that was the head at a time.
     *
     * @throws NotFoundException if the history starts later
     */
    public long seqAt(Instant time) {
        return reader.seqAt(time);
    }

    /** Returns the seq to give to {@link Store#prune} so that it destroys only what is certainly older than a time. */
    public long firstSeqToKeep(Instant time) {
        return reader.history().firstSeqToKeep(time);
    }

    /** Returns a transaction's date. For a pruned transaction, it returns the date of the last pruned one. */
    public Instant dateOf(long seq) {
        return Instant.ofEpochMilli(reader.history().timeOf(require(seq)));
    }

    /**
     * Visits the dates of the transactions after one seq and up to another, without decoding their changes. Neighbours
     * that were written together share one call, which has their date and the last of their seqs.
     */
    public void visitDates(long afterSeq, long lastSeq, ObjLongConsumer<Instant> visitor) {
        long endSeq = Math.min(lastSeq, head());
        try (LogCursor cursor = reader.log().cursorAfter(afterSeq)) {
            while (cursor.seq() < endSeq) {
                Tip tip = cursor.next().tip();
                visitor.accept(Instant.ofEpochMilli(tip.timeMillis()), Math.min(tip.seq(), endSeq));
            }
        }
    }

    /** Like {@link Store#anchor}, for the history up to a seq. */
    public String anchorAt(long seq) {
        return reader.history().tipAt(require(seq)).anchor();
    }

    /**
     * Returns the head once it is past {@code seq}. It returns sooner if the time is up, {@code stopped} returns true,
     * the thread is interrupted or the store is closed.
     */
    public long awaitBeyond(long seq, Duration limit, BooleanSupplier stopped) {
        return Watch.awaitBeyond(reader.log(), seq, limit, () -> reader.endsWaits() || stopped.getAsBoolean());
    }

    /** Returns the last changes that a query selects, newest first. */
    public List<Change> newest(HistoryQuery query, int most) {
        List<Change> found = new ArrayList<>();
        long askedSeq = query.firstSeq(reader);
        long firstSeq = askedSeq == 0 ? prunedSeq() + 1 : askedSeq;
        requireKept(firstSeq);
        long end = Math.min(head(), query.lastSeq(reader));
        // The log reads only forwards, so this reads a window at the end, then a larger window before that, and so on.
        for (long width = 1024; end >= firstSeq && found.size() < most; end -= width, width *= 16) {
            Deque<Change> window = new ArrayDeque<>();
            query.from(Math.max(firstSeq, end - width + 1)).to(end).forEach(reader, change -> {
                window.addFirst(change);
                if (found.size() + window.size() > most) {
                    window.removeLast();
                }
            });
            found.addAll(window);
        }
        return found;
    }
}
