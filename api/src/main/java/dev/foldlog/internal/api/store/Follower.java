package dev.foldlog.internal.api.store;

import static java.util.Objects.requireNonNull;

import dev.foldlog.Change;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.projector.history.History;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.request.Request;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Passes on changes in order, from a seq or a named cursor. One thread uses it. */
public final class Follower implements AutoCloseable {

    /** How many transactions are read between two chances to flush, save and stop. */
    private static final long STRIDE = 4096;

    private static final long SAVE_NANOS = 200_000_000;

    private final StoreReader reader;
    private final ChangeFilter filter;
    private final @Nullable OpenStore store;
    private final @Nullable String cursor;
    private History.Reader log;
    private long cuts;
    private long seq;

    private long savedNanos;
    private boolean owesSave;

    /** Starts after the cursor if it exists, and otherwise at {@code firstSeq}, or with 0 where the log starts. Only a cursor needs the store. */
    public Follower(
            StoreReader reader,
            ChangeFilter filter,
            long firstSeq,
            @Nullable OpenStore store,
            @Nullable String cursor) {
        this.reader = reader;
        this.filter = filter;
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

    public static Operation moveCursor(String name, long seq) {
        return new Cursors.Move(name, seq);
    }

    public long seq() {
        return seq;
    }

    /**
     * Passes on changes up to {@code lastSeq}, waiting for them if need be. After each batch comes {@code flush}, and only
     * then does the cursor move, so a crash repeats changes and skips none.
     */
    public void run(long lastSeq, Consumer<Change> action, Runnable flush, BooleanSupplier stopped) {
        while (seq < lastSeq && !stopped.getAsBoolean()) {
            long before = seq;
            step(
                    lastSeq,
                    owesSave && cursor != null ? Duration.ofNanos(SAVE_NANOS) : Duration.ofDays(1),
                    action,
                    stopped);
            flush.run();
            // What the filter left out has been dealt with too. Only a save must not call for the next save.
            owesSave = owesSave || (cursor != null && Cursors.pastSaves(reader, before, seq) < seq);
            if (System.nanoTime() - savedNanos >= SAVE_NANOS) {
                save();
            }
        }
        save();
    }

    /** Passes on one batch, after waiting at most so long for it. The cursor stays. */
    public void step(long lastSeq, Duration wait, Consumer<Change> action, BooleanSupplier stopped) {
        long goal = Math.min(Math.min(lastSeq, seq + STRIDE), reader.awaitBeyond(seq, wait, stopped));
        if (cuts != reader.log().cuts()) {
            cuts = reader.log().cuts();
            log.close();
            log = reader.history().after(seq).onlyFor(filter.key());
        }
        log.readTo(goal, transaction -> filter.select(transaction, action));
        seq = Math.max(seq, goal);
    }

    private void save() {
        if (owesSave && cursor != null) {
            requireNonNull(store)
                    .write(new Request(
                            List.of(moveCursor(cursor, seq)), reader.settings().origin(), null));
        }
        savedNanos = owesSave ? System.nanoTime() : savedNanos;

        owesSave = false;
    }

    @Override
    public void close() {
        log.close();
    }
}
