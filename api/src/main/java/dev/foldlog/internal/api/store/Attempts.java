package dev.foldlog.internal.api.store;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.FoldlogException;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import dev.foldlog.internal.writer.operation.Check;
import dev.foldlog.internal.writer.operation.CheckCollection;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.request.Outcome;
import dev.foldlog.internal.writer.request.Request;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a user's function against a snapshot with no lock held, and runs it again until its writes commit or time is up.
 */
public final class Attempts {
    private static final Duration SHORTEST_PATIENCE = Duration.ofSeconds(1);

    private final Duration timeout;
    private long startNanos = System.nanoTime();

    /** Starts the clock for one call. All of the call's attempts share the store's timeout. */
    Attempts(StoreReader reader) {
        this.timeout = reader.settings().log().timeout();
    }

    /**
     * Runs {@code work} on the acknowledged state until it commits. {@code work} returns its checks and writes, or an
     * empty list if it only read. After losing to another writer, this thread waits in {@link Turns} for the record or
     * collection whose check failed, and then tries again.
     *
     * @param blank a request without operations, which supplies the origin and the request id
     */
    public static Outcome transact(
            StoreReader reader, Supplier<OpenStore> store, Request blank, Function<View, List<Operation>> work) {
        Request request = blank.knownAs(List.of("transact"));
        Attempts attempts = new Attempts(reader);
        Turns.Turn turn = null;
        try {
            while (true) {
                // A commit looks for an outside edit of the file, but work that only reads never commits. So look here.
                View view = reader.currentAfterLook();
                Outcome first = request.firstReply(view, reader.nowMillis());
                if (first != null) {
                    return first;
                }
                List<Operation> operations = work.apply(view);
                try {
                    return operations.isEmpty()
                            ? new Outcome(view.seq(), List.of())
                            : store.get().write(request.with(operations));
                } catch (ConflictException e) {
                    attempts.lost(e);
                    if (turn == null) {
                        turn = turnAtFailedCheck(store.get(), operations);
                        if (turn != null) {
                            attempts.excuse(turn);
                        }
                    }
                }
            }
        } finally {
            if (turn != null) {
                turn.close();
            }
        }
    }

    private static Turns.@Nullable Turn turnAtFailedCheck(OpenStore store, List<Operation> operations) {
        DocumentEditor now = new DocumentEditor(store.reader().current());
        for (Operation operation : operations) {
            if (operation instanceof Check check && fails(check, now)) {
                return store.takeTurn(
                        check.target().collection(), check.target().key());
            }
            if (operation instanceof CheckCollection check && fails(check, now)) {
                return store.takeTurn(check.collection(), null);
            }
        }
        return null;
    }

    private static boolean fails(Operation check, DocumentEditor document) {
        try {
            check.apply(document, 0);
            return false;
        } catch (FoldlogException e) {
            return true;
        }
    }

    /**
     * Takes the wait for a turn off the clock. Otherwise the threads at the end of a long line would have no time left.
     */
    void excuse(Turns.Turn turn) {
        startNanos += turn.waitedNanos();
    }

    /**
     * Throws unless there is time for another attempt. It does not back off, because the winner and the losers are
     * released by the same fsync, and so start the next race on equal terms.
     */
    void lost(ConflictException conflict) {
        Duration waited = Duration.ofNanos(System.nanoTime() - startNanos);
        if (waited.compareTo(timeout) > 0 && waited.compareTo(SHORTEST_PATIENCE) > 0) {
            throw new ConflictException("other writers kept changing what the transaction read until its time ran out: "
                    + conflict.getMessage());
        }
    }
}
