package dev.foldlog.internal.api.store;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.FoldlogException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.base.threads.Threads;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import dev.foldlog.internal.writer.operation.Check;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Result;
import dev.foldlog.internal.writer.operation.Target;
import dev.foldlog.internal.writer.request.Outcome;
import dev.foldlog.internal.writer.request.Request;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One call of {@code update}. Its function is shown writes that are not on disk yet, or a contended record could change
 * only once for each fsync: those that wait for their fsync, and the update before it in {@link Turns}, which may not
 * even be decided. The caller learns nothing, not even an exception, before all that was shown is on disk.
 */
public final class Update {
    /**
     * An update that is on its way to the log.
     *
     * @param broken shared by updates that build on one another, and set once one of them has failed
     */
    record Sent(List<Operation> writes, CompletableFuture<Outcome> reply, AtomicBoolean broken) {}

    /** An undecided update, and the state and the record's value if it gets through. */
    private record Forecast(Sent after, View view, byte[] value) {}

    private final OpenStore store;
    private final StoreReader reader;
    private final Request request;
    private final Target target;
    private final Function<View, List<Operation>> work;
    private final Attempts attempts;
    private boolean lookedForEdit;

    private Update(OpenStore store, Request blank, Target target, Function<View, List<Operation>> work) {
        this.store = store;
        this.reader = store.reader();
        this.request = blank.knownAs(List.of("update", target.collection(), target.key()));
        this.target = target;
        this.work = work;
        this.attempts = new Attempts(reader);
    }

    /**
     * Runs {@code work} until it commits.
     *
     * @param blank the request's origin and id
     * @param work reads only the target, replaces it whole, and last reads it back
     */
    public static Outcome run(OpenStore store, Request blank, Target target, Function<View, List<Operation>> work) {
        store.reader().ownWrites().await();
        Update update = new Update(store, blank, target, work);
        Outcome outcome = update.firstReply();
        while (outcome == null) {
            try (Turns.Turn turn = store.takeTurn(target.collection(), target.key())) {
                update.attempts.excuse(turn);
                outcome = update.attempt(turn);
            }
        }
        return outcome;
    }

    /** Returns null if another attempt is called for. */
    private @Nullable Outcome attempt(Turns.Turn turn) {
        long cuts = reader.log().cuts();
        Forecast forecast = null;
        List<Operation> operations;
        try {
            forecast = forecast(turn.lastSent());
            operations = new ArrayList<>(work.apply(forecast != null ? forecast.view : reader.appended()));
        } catch (Throwable e) {
            turn.pass();
            if (!(forecast != null ? cameTrue(forecast) : stands(cuts))) {
                return null;
            }
            // The function may have failed on the very change that an earlier try under this id made.
            Outcome first = firstReply();
            if (first == null) {
                throw e;
            }
            return first;
        }
        List<Operation> writes = new ArrayList<>(operations);
        writes.removeIf(Check.class::isInstance);
        if (forecast != null) {
            operations = new ArrayList<>(writes);
        }
        operations.add(0, forecast != null ? hasValue(forecast.value) : uncut(cuts));
        try {
            // A caller who is alone commits on its own thread, which is quicker.
            return turn.isAlone()
                    ? store.write(request.with(operations))
                    : send(turn, operations, writes, forecast != null ? forecast.after.broken : new AtomicBoolean());
        } catch (ConflictException e) {
            attempts.lost(e);
            return null;
        }
    }

    private Outcome send(Turns.Turn turn, List<Operation> operations, List<Operation> writes, AtomicBoolean broken) {
        CompletableFuture<Outcome> reply = store.submit(request.with(operations), Function.identity(), false);
        turn.handOn(new Sent(writes, reply, broken));
        try {
            return Threads.await(reply);
        } catch (RuntimeException e) {
            broken.set(true);
            throw e;
        }
    }

    /** Returns null if there is no undecided update to build on. */
    private @Nullable Forecast forecast(@Nullable Sent last) {
        if (last == null || last.reply.isDone() || last.broken.get()) {
            return null;
        }
        DocumentEditor document = new DocumentEditor(reader.appended());
        try {
            Result readBack = new Result.Absent();
            for (Operation write : last.writes) {
                readBack = write.apply(document, nowMillis());
            }
            return new Forecast(
                    last, document.view(), readBack.as(Result.Read.class).value());
        } catch (FoldlogException e) {
            return null; // It no longer fits the state, so the commit will refuse it too.
        }
    }

    private static boolean cameTrue(Forecast forecast) {
        return forecast.after
                .reply
                .handle((outcome, failure) -> failure == null
                        && outcome.last() instanceof Result.Read read
                        && Arrays.equals(read.value(), forecast.value))
                .join();
    }

    /** Waits for the fate of the appended writes that the function was shown, and returns whether they stand. */
    private boolean stands(long cuts) {
        LogReader log = reader.log();
        try {
            if (log.appendedSeq() > log.visibleSeq()) {
                store.sync();
            }
        } catch (StoreIoException e) {
            // This caller has written nothing, so a cut only means trying again.
            if (log.cuts() == cuts) {
                throw e;
            }
        }
        // What is missing or wrong may have been put right by an edit, which only a commit looks for.
        if (!lookedForEdit && reader.edits().arePending()) {
            lookedForEdit = true;
            store.takeInEdits();
            return false;
        }
        return log.cuts() == cuts;
    }

    /** An undecided update has no version yet, so one that builds on it names its value instead. */
    private Operation hasValue(byte[] shown) {
        return (document, nowMillis) -> {
            Entry entry = document.get(target.collection(), target.key());
            if (entry == null || !Arrays.equals(entry.value(), shown)) {
                throw new ConflictException(target.collection().describeRecord(target.key()) + " has changed");
            }
            return new Result.Done();
        };
    }

    /** After a cut, seqs are given out again, so a version no longer proves that a record is the same. */
    private Operation uncut(long cuts) {
        LogReader log = reader.log();
        return (document, nowMillis) -> {
            if (log.cuts() != cuts) {
                throw new ConflictException("the end of the log was taken back");
            }
            return new Result.Done();
        };
    }

    private @Nullable Outcome firstReply() {
        return request.id() == null ? null : request.firstReply(reader.current(), nowMillis());
    }

    private long nowMillis() {
        return reader.settings().log().clock().millis();
    }
}
