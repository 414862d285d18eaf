package dev.foldlog.internal.store;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.operation.Operation;
import dev.foldlog.internal.operation.Outcome;
import dev.foldlog.internal.operation.Request;
import dev.foldlog.internal.operation.Result;
import dev.foldlog.internal.state.View;
import dev.foldlog.internal.transaction.Origin;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs users' code against a snapshot, with no lock held, and again until what it decided commits. */
public final class Attempts {
    private static final Duration SHORTEST_PATIENCE = Duration.ofSeconds(1);

    private Attempts() {}

    /** Shows {@code work} acknowledged state. It gives its checks and writes, or nothing if it only read. */
    public static Outcome run(
            StoreReader reader,
            Supplier<OpenStore> store,
            Origin origin,
            @Nullable String id,
            Function<View, List<Operation>> work) {
        return repeat(reader, () -> {
            // Work that only reads never reaches a commit, which would look for an edit.
            View view = reader.currentAfterLook();
            Outcome first =
                    Request.firstReply(view, id, reader.settings().log().clock().millis());
            if (first != null) {
                return () -> first;
            }
            List<Operation> operations = work.apply(view);
            return () -> operations.isEmpty()
                    ? new Outcome(view.seq(), List.of())
                    : store.get().write(new Request(operations, origin, id));
        });
    }

    /**
     * Shows {@code work}, which must write, what still waits for its fsync too. Otherwise a contended record could change only
     * once for each fsync. The caller learns nothing, not even an exception, before all that was shown is on disk.
     */
    public static Outcome runAhead(OpenStore store, Origin origin, Function<View, List<Operation>> work) {
        LogReader log = store.reader().log();
        return repeat(store.reader(), () -> {
            for (boolean looked = false; ; looked = true) {
                long cuts = log.cuts();
                try {
                    List<Operation> operations =
                            new ArrayList<>(work.apply(store.reader().appended()));
                    operations.add(0, uncut(log, cuts));
                    return () -> store.write(new Request(operations, origin, null));
                } catch (Throwable e) {
                    awaitOutcome(store, cuts);
                    // What is missing or wrong may have been put right by an edit, which only a commit looks for.
                    if (!looked && store.reader().edits().arePending()) {
                        store.takeInEdits();
                    } else if (log.cuts() == cuts) {
                        throw e;
                    }
                }
            }
        });
    }

    private static void awaitOutcome(OpenStore store, long cuts) {
        LogReader log = store.reader().log();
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
    }

    /** After a cut, seqs are given out again, so a version no longer proves that a record is the same. */
    private static Operation uncut(LogReader log, long cuts) {
        return (document, nowMillis) -> {
            if (log.cuts() != cuts) {
                throw new ConflictException("the end of the log was taken back");
            }
            return Result.DONE;
        };
    }

    /** Each attempt runs users' code, and gives its commit. Only a conflict of that commit calls for another. */
    private static Outcome repeat(StoreReader reader, Supplier<Supplier<Outcome>> attempts) {
        long startNanos = System.nanoTime();
        while (true) {
            Supplier<Outcome> commit = attempts.get();
            try {
                return commit.get();
            } catch (ConflictException e) {
                // No pause: one fsync releases the winner and the losers together, which keeps the race fair.
                Duration waited = Duration.ofNanos(System.nanoTime() - startNanos);
                if (waited.compareTo(reader.settings().log().timeout()) > 0
                        && waited.compareTo(SHORTEST_PATIENCE) > 0) {
                    throw new ConflictException(
                            "other writers kept changing what the transaction read until its time ran out: "
                                    + e.getMessage());
                }
            }
        }
    }
}
