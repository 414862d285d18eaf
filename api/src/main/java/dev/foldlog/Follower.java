package dev.foldlog;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.api.store.Cursors;
import dev.foldlog.internal.api.store.OpenStore;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.projector.history.History;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads the history's changes in order, on the caller's thread and at its pace. {@link Store#subscribe} does the same
 * on a separate thread. A follower is not thread-safe.
 */
public final class Follower implements AutoCloseable {

    /** The most transactions in one batch. A follower can flush, save its cursor and stop only between batches. */
    private static final long STRIDE = 4096;

    private static final long SAVE_NANOS = 200_000_000;

    private final StoreReader reader;
    private final HistoryQuery query;
    private final long endSeq;

    /**
     * Up to this seq, each transaction's date is checked against the query's times, because a wrong clock may have
     * misdated it. Later transactions are not checked, and with a cursor none is, since a live follower or a cursor
     * must miss no change.
     */
    private final long siftedSeq;

    private final @Nullable Supplier<OpenStore> store;
    private final @Nullable String cursor;
    private History.TransactionReader log;
    private long cuts;
    private long seq;

    private long savedNanos;
    private boolean owesSave;

    /** Whether the last batch ended in an exception, so that {@code log} has read past {@code seq}. */
    private boolean unfinished;

    /**
     * Starts after the cursor if that exists, and otherwise where the query does. {@code store} is used only to save
     * the cursor, and may be null if there is none.
     */
    Follower(StoreReader reader, HistoryQuery query, @Nullable Supplier<OpenStore> store, @Nullable String cursor) {
        this.reader = reader;
        this.query = query;
        long firstSeq = query.firstSeq(reader);
        this.endSeq = query.lastSeq(reader);
        this.siftedSeq = cursor == null && query.namesTimes() ? reader.head() : 0;
        this.store = store;
        this.cursor = cursor;
        Long stored = cursor == null ? null : Cursors.resumeAfter(reader.current(), cursor);
        this.seq = stored != null
                ? stored
                : firstSeq > 0 ? firstSeq - 1 : reader.log().baseSeq();
        if (cursor != null) {
            Cursors.requireWithin(cursor, seq, reader.head());
        }
        if (cursor != null && stored != null && stored < reader.log().baseSeq()) {
            throw new NotFoundException("the cursor " + JsonText.quoted(cursor) + " is at seq " + stored
                    + ", but the history up to seq " + reader.log().baseSeq()
                    + " was pruned; read the state afresh, and move the cursor there with the `cursor` request");
        }

        this.owesSave = stored == null;
        this.savedNanos = System.nanoTime() - SAVE_NANOS;
        this.cuts = reader.log().cuts();
        this.log = query.logAfter(reader, seq);
    }

    /** Returns the seq up to which the history has been read, whether or not the query selected its changes. */
    public long seq() {
        return seq;
    }

    /**
     * Passes on the changes up to {@code lastSeq}, and waits for those that are still to come. After each batch it
     * calls {@code flush}, and only then saves the cursor, so after a crash some changes may come again, but none is
     * skipped. If {@code action} or {@code flush} throws, the next call starts again with that batch.
     *
     * <p>It returns early once {@code stopped} returns true. If the thread is interrupted, it returns as soon as it
     * would have to wait. If the store is closed meanwhile, it returns without saving the cursor.
     */
    public void run(long lastSeq, Consumer<Change> action, Runnable flush, BooleanSupplier stopped) {
        reader.untilClosed(() -> runToEnd(lastSeq, action, flush, stopped));
    }

    private void runToEnd(long lastSeq, Consumer<Change> action, Runnable flush, BooleanSupplier stopped) {
        while (seq < Math.min(lastSeq, endSeq) && !stopped.getAsBoolean()) {
            long before = seq;
            Duration wait = owesSave && cursor != null ? Duration.ofNanos(SAVE_NANOS) : Duration.ofDays(1);
            step(lastSeq, wait, action, flush, stopped);
            if (seq == before && reader.endsWaits()) {
                break;
            }
            // The cursor must also move past changes that the query left out. But if the batch held only saves of
            // cursors, no save is due: each save is a transaction, and so would cause the next one for ever.
            owesSave = owesSave || (cursor != null && Cursors.pastSaves(reader, before, seq) < seq);
            if (System.nanoTime() - savedNanos >= SAVE_NANOS) {
                save();
            }
        }
        save();
    }

    /**
     * Passes on one batch of changes, after waiting at most {@code wait} for the history to grow. It does not save the
     * cursor.
     */
    public void poll(Duration wait, Consumer<Change> action, BooleanSupplier stopped) {
        reader.untilClosed(() -> step(endSeq, wait, action, () -> {}, stopped));
    }

    private void step(long lastSeq, Duration wait, Consumer<Change> action, Runnable flush, BooleanSupplier stopped) {
        long goal = Math.min(Math.min(Math.min(lastSeq, endSeq), seq + STRIDE), reader.awaitBeyond(seq, wait, stopped));
        if (unfinished || cuts != reader.log().cuts()) {
            cuts = reader.log().cuts();
            log.close();
            log = query.logAfter(reader, seq);
        }
        unfinished = true;
        log.readTo(goal, transaction -> {
            if (transaction.seq() > siftedSeq || query.admitsDate(transaction.timeMillis())) {
                query.select(transaction, action);
            }
        });
        flush.run();
        unfinished = false;
        seq = Math.max(seq, goal);
    }

    private void save() {
        if (owesSave && cursor != null) {
            requireNonNull(store).get().write(List.of(new Cursors.MoveCursor(cursor, seq)));
        }
        savedNanos = owesSave ? System.nanoTime() : savedNanos;

        owesSave = false;
    }

    @Override
    public void close() {
        log.close();
    }
}
