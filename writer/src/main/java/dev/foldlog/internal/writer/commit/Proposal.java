package dev.foldlog.internal.writer.commit;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.log.Submission;
import dev.foldlog.internal.log.transaction.EncodedTransaction;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.TransactionEncoder;
import dev.foldlog.internal.projector.checkpoint.DamagedCheckpointException;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.state.Projector;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.operation.Result;
import dev.foldlog.internal.writer.request.Outcome;
import dev.foldlog.internal.writer.request.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A request on its way to the log, with the future of its reply. The caller's thread creates it. After that, only the
 * thread that commits touches its mutable fields.
 */
public final class Proposal<R> implements Submission {
    public final CompletableFuture<R> reply = new CompletableFuture<>();
    final @Nullable Blind blind;
    private final int weightBytes;
    private final boolean demandsSync;

    private final Request request;
    private final Function<Outcome, R> answer;

    /** Whether an application may have callbacks on the reply. Those must not run on the thread that commits. */
    private final boolean async;

    private @Nullable Outcome outcome;
    private @Nullable RuntimeException refusal;

    /**
     * A write that needs no state, and that the caller's thread has therefore encoded already. It is valid only while
     * the layout's version is {@code layoutSeq}.
     */
    record Blind(DecidedTransaction transaction, List<Result> results, long layoutSeq) {}

    /** A transaction, decided and encoded. */
    public record DecidedTransaction(List<Event> events, EncodedTransaction encoded) {}

    Proposal(Request request, @Nullable Blind blind, Function<Outcome, R> answer, boolean async, boolean demandsSync) {
        this.request = request;
        this.blind = blind;
        this.answer = answer;
        this.async = async;
        this.demandsSync = demandsSync;
        this.weightBytes = (int) request.weightBytes() + 100;
    }

    /** Creates a proposal, and encodes it on the caller's thread if it needs no state. */
    public static <R> Proposal<R> of(
            Request request, Projector projector, Function<Outcome, R> answer, boolean forUsers) {
        Limits.checkTransaction(
                request.weightBytes() - 160L * request.operations().size());
        Layout layout = projector.recentLayout();
        Blind blind = null;
        try {
            List<Event> events = request.blindEvents(layout);
            if (events != null) {
                blind = new Blind(encode(request, events), request.blindResults(), layout.version());
            }
        } catch (InvalidInputException e) {
            // The layout used here may be out of date. The request is decided again under the lock, against the current
            // layout, and is refused there if it is really invalid.
        }
        return new Proposal<>(request, blind, answer, forUsers, false);
    }

    private static DecidedTransaction encode(Request request, List<Event> events) {
        return new DecidedTransaction(events, TransactionEncoder.encode(request.origin(), events));
    }

    @Override
    public int weightBytes() {
        return weightBytes;
    }

    @Override
    public boolean demandsSync() {
        return demandsSync;
    }

    @Override
    public void fail(Throwable failure) {
        reply.completeExceptionally(failure);
    }

    /** Returns false for a batch that only waits for an fsync. */
    static boolean anyHasOperations(List<Proposal<?>> batch) {
        for (Proposal<?> proposal : batch) {
            if (!proposal.request.operations().isEmpty()) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether this is a write that was encoded without state, and that still fits the layout. */
    public boolean isBlind(long layoutSeq) {
        return blind != null && blind.layoutSeq() == layoutSeq;
    }

    public boolean needsState(long layoutSeq) {
        return blind == null ? !request.operations().isEmpty() || request.id() != null : blind.layoutSeq() != layoutSeq;
    }

    /**
     * Decides the request as the one that follows {@code seq}. Returns its transaction, or null if it writes nothing or
     * is refused.
     *
     * @param head supplies the state at that seq; it is called only if the proposal {@link #needsState}
     */
    public @Nullable DecidedTransaction decide(long seq, long layoutSeq, long nowMillis, Supplier<View> head) {
        refusal = null;
        if (!needsState(layoutSeq)) {
            outcome = blind == null ? new Outcome(seq, List.of()) : new Outcome(seq + 1, blind.results());
            return blind == null ? null : blind.transaction();
        }
        try {
            Request.Decision decision = request.decide(head.get(), nowMillis);
            outcome = decision.outcome();
            return decision.events().isEmpty() ? null : encode(request, decision.events());
        } catch (DamagedCheckpointException e) {
            throw e; // The projector drops the checkpoint, and the rest of the batch is decided again.
        } catch (RuntimeException e) {
            refusal = e;
            return null;
        }
    }

    /** Returns whether the reply names a record's version that is after {@code afterSeq}, up to {@code lastSeq}. */
    public boolean tellsVersion(long afterSeq, long lastSeq) {
        return refusal == null
                && outcome != null
                && outcome.results().stream()
                        .anyMatch(result -> result.version() > afterSeq && result.version() <= lastSeq);
    }

    /**
     * Corrects the reply's seq. The proposal was decided against the state at {@code seq}, but {@code later}
     * transactions of other writers reached the log before it.
     */
    public void shift(long seq, long later) {
        if (outcome != null && outcome.seq() > seq) {
            outcome = new Outcome(outcome.seq() + later, outcome.results());
        }
    }

    /** Replies to each proposal: with {@code failure} if there is one, and otherwise with what was decided. */
    public static void settle(List<Proposal<?>> batch, @Nullable Throwable failure, Notifier notifier) {
        List<Proposal<?>> async = new ArrayList<>(batch.size());
        for (Proposal<?> proposal : batch) {
            if (proposal.async) {
                async.add(proposal);
            } else {
                proposal.complete(failure);
            }
        }
        if (!async.isEmpty()) {
            notifier.complete(async, proposal -> proposal.complete(failure));
        }
    }

    private void complete(@Nullable Throwable failure) {
        try {
            if (failure != null || refusal != null) {
                reply.completeExceptionally(failure != null ? failure : requireNonNull(refusal));
            } else {
                reply.complete(answer.apply(requireNonNull(outcome)));
            }
        } catch (RuntimeException | Error e) {
            reply.completeExceptionally(e);
        }
    }
}
