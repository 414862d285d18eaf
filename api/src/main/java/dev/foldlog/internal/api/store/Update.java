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
 * One call of {@code update}. Its function is shown writes that are not on disk yet, because otherwise a contended
 * record could change only once for each fsync. There are two kinds: writes that are appended and wait for their fsync,
 * and the previous update in {@link Turns}, which may not even be decided yet.
 *
 * <p>The caller gets no result, and no exception, until everything that the function was shown is on disk.
 */
public final class Update {
    /**
     * An update that is on its way to the log.
     *
     * @param broken shared by updates that build on one another, and set once one of them has failed
     */
    record Sent(List<Operation> writes, CompletableFuture<Outcome> reply, AtomicBoolean broken) {}

    /** An update that is not decided yet, with the state and the record's value that will result if it commits. */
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
     * @param blank a request without operations, which supplies the origin and the request id
     * @param work must read only the target, replace its whole value, and end by reading it back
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

    /** Runs the function once and tries to commit. Returns null if it has to run again. */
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
            // An earlier call with this request id may have committed meanwhile, and the function may have failed on
            // that very change. The earlier call's reply is then the right answer.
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

    /**
     * Predicts the result of the previous update in the line. Returns null if there is no undecided update to build on.
     */
    private @Nullable Forecast forecast(@Nullable Sent last) {
        if (last == null || last.reply.isDone() || last.broken.get()) {
            return null;
        }
        DocumentEditor document = new DocumentEditor(reader.appended());
        try {
            Result readBack = new Result.Absent();
            for (Operation write : last.writes) {
                readBack = write.apply(document, reader.nowMillis());
            }
            return new Forecast(
                    last, document.view(), readBack.as(Result.Read.class).value());
        } catch (FoldlogException e) {
            return null; // It no longer fits the state, so the commit will refuse it too.
        }
    }

    private static boolean cameTrue(Forecast forecast) {
        CompletableFuture<Outcome> reply = forecast.after.reply;
        return reply.handle((outcome, failure) -> failure == null
                        && outcome.last() instanceof Result.Read read
                        && Arrays.equals(read.value(), forecast.value))
                .join();
    }

    /**
     * Waits until the appended writes that the function was shown are synced or have been cut from the log. Returns
     * whether the state that the function saw still holds; if not, the function must run again.
     */
    private boolean stands(long cuts) {
        LogReader log = reader.log();
        try {
            if (log.appendedSeq() > log.visibleSeq()) {
                store.sync();
            }
        } catch (StoreIoException e) {
            // If the failed sync cut writes from the log, they were others' writes, so this caller just tries again.
            if (log.cuts() == cuts) {
                throw e;
            }
        }
        // An outside edit of the file may have corrected whatever made the function fail. Only a commit looks for
        // edits, and this attempt made none, so look once now.
        if (!lookedForEdit && reader.edits().arePending()) {
            lookedForEdit = true;
            store.takeInEdits();
            return false;
        }
        return log.cuts() == cuts;
    }

    /**
     * Returns a check that the record has the value that the function was shown. A version cannot be checked instead,
     * because the undecided update that wrote the value has none yet.
     */
    private Operation hasValue(byte[] shown) {
        return (document, nowMillis) -> {
            Entry entry = document.get(target.collection(), target.key());
            if (entry == null || !Arrays.equals(entry.value(), shown)) {
                throw new ConflictException(target.collection().describeRecord(target.key()) + " has changed");
            }
            return new Result.Done();
        };
    }

    /**
     * Returns a check that the end of the log has not been cut off since {@code cuts} was read. After a cut, the same
     * seqs are given out again, so an equal version no longer proves that a record is unchanged.
     */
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
        return request.id() == null ? null : request.firstReply(reader.current(), reader.nowMillis());
    }
}
