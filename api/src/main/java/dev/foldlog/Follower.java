package dev.foldlog;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.api.store.Cursors;
import dev.foldlog.internal.api.store.OpenStore;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.projector.history.History;
import dev.foldlog.internal.writer.request.Request;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads the history's changes in order, on the caller's thread and at its pace. {@link Store#subscribe} is the same on a
 * thread of its own. One thread uses a follower.
 */
public final class Follower implements AutoCloseable {

    /** How many transactions are read between two chances to flush, save and stop. */
    private static final long STRIDE = 4096;

    private static final long SAVE_NANOS = 200_000_000;

    private final StoreReader reader;
    private final HistoryQuery query;
    private final ChangeFilter filter;
    private final long endSeq;

    /** Up to this seq, changes with a date outside the query are left out. A cursor or a live follower must miss none. */
    private final long siftedSeq;

    private final @Nullable Supplier<OpenStore> store;
    private final @Nullable String cursor;
    private History.TransactionReader log;
    private long cuts;
    private long seq;

    private long savedNanos;
    private boolean owesSave;

    /** Starts after the cursor if that exists, and otherwise where the query does. Only a cursor needs the store. */
    Follower(StoreReader reader, HistoryQuery query, @Nullable Supplier<OpenStore> store, @Nullable String cursor) {
        this.reader = reader;
        this.query = query;
        this.filter = query.filter();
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
        this.log = reader.history().after(seq).onlyFor(filter.key());
    }

    /** Returns the seq up to which the history has been read, whether or not the query selected its changes. */
    public long seq() {
        return seq;
    }

    /**
     * Passes on the changes up to {@code lastSeq}, and waits for those that are still to come. After each batch it calls
     * {@code flush}, and only then moves the cursor, so a crash repeats changes and skips none. It returns early once
     * {@code stopped} says so, and rather than wait if the thread is interrupted or the store is closed.
     */
    public void run(long lastSeq, Consumer<Change> action, Runnable flush, BooleanSupplier stopped) {
        while (seq < Math.min(lastSeq, endSeq) && !stopped.getAsBoolean()) {
            long before = seq;
            step(
                    lastSeq,
                    owesSave && cursor != null ? Duration.ofNanos(SAVE_NANOS) : Duration.ofDays(1),
                    action,
                    stopped);
            flush.run();
            if (seq == before && reader.endsWaits()) {
                break;
            }
            // Changes that the query left out move the cursor too. Saves of cursors do not, or each would cause
            // another.
            owesSave = owesSave || (cursor != null && Cursors.pastSaves(reader, before, seq) < seq);
            if (System.nanoTime() - savedNanos >= SAVE_NANOS) {
                save();
            }
        }
        save();
    }

    /** Passes on one batch of changes, after waiting at most so long for the history to grow. It moves no cursor. */
    public void poll(Duration wait, Consumer<Change> action, BooleanSupplier stopped) {
        step(endSeq, wait, action, stopped);
    }

    private void step(long lastSeq, Duration wait, Consumer<Change> action, BooleanSupplier stopped) {
        long goal = Math.min(Math.min(Math.min(lastSeq, endSeq), seq + STRIDE), reader.awaitBeyond(seq, wait, stopped));
        if (cuts != reader.log().cuts()) {
            cuts = reader.log().cuts();
            log.close();
            log = reader.history().after(seq).onlyFor(filter.key());
        }
        log.readTo(goal, transaction -> {
            if (transaction.seq() > siftedSeq || query.admitsDate(transaction.timeMillis())) {
                filter.select(transaction, action);
            }
        });
        seq = Math.max(seq, goal);
    }

    private void save() {
        if (owesSave && cursor != null) {
            requireNonNull(store)
                    .get()
                    .write(new Request(
                            List.of(new Cursors.Move(cursor, seq)),
                            reader.settings().origin(),
                            null));
        }
        savedNanos = owesSave ? System.nanoTime() : savedNanos;

        owesSave = false;
    }

    @Override
    public void close() {
        log.close();
    }
}
