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

/** Runs users' code against a snapshot, with no lock held, and again until what it decided commits. */
public final class Attempts {
    private static final Duration SHORTEST_PATIENCE = Duration.ofSeconds(1);

    private final Duration timeout;
    private long startNanos = System.nanoTime();

    /** Starts the time that one call has for its attempts. */
    Attempts(StoreReader reader) {
        this.timeout = reader.settings().log().timeout();
    }

    /**
     * Shows {@code work} acknowledged state. It gives its checks and writes, or nothing if it only read. Once it has lost
     * to another writer, it waits its turn at what it lost on.
     *
     * @param blank the request's origin and id
     */
    public static Outcome transact(
            StoreReader reader, Supplier<OpenStore> store, Request blank, Function<View, List<Operation>> work) {
        Request request = blank.knownAs(List.of("transact"));
        Attempts attempts = new Attempts(reader);
        Turns.Turn turn = null;
        try {
            while (true) {
                // Work that only reads never reaches a commit, which would look for an edit.
                View view = reader.currentAfterLook();
                Outcome first =
                        request.firstReply(view, reader.settings().log().clock().millis());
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

    /** The wait for a turn does not count, or those at the end of a long line would have no time left. */
    void excuse(Turns.Turn turn) {
        startNanos += turn.waitedNanos();
    }

    /**
     * Throws unless there is time for another attempt. It does not pause: one fsync releases the winner and the losers
     * together, which keeps the race fair.
     */
    void lost(ConflictException conflict) {
        Duration waited = Duration.ofNanos(System.nanoTime() - startNanos);
        if (waited.compareTo(timeout) > 0 && waited.compareTo(SHORTEST_PATIENCE) > 0) {
            throw new ConflictException("other writers kept changing what the transaction read until its time ran out: "
                    + conflict.getMessage());
        }
    }
}
