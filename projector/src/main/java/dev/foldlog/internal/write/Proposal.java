package dev.foldlog.internal.write;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.operation.Outcome;
import dev.foldlog.internal.operation.Request;
import dev.foldlog.internal.operation.Result;
import dev.foldlog.internal.transaction.EncodedTransaction;
import dev.foldlog.internal.transaction.Event;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A request between its caller and the committer, which alone touches the fields that change. */
final class Proposal<R> {
    final Request request;
    final CompletableFuture<R> reply = new CompletableFuture<>();
    private final Function<Outcome, R> answer;
    /** Whether user code may hang on the reply, and so must not run on the committer. */
    final boolean async;

    final boolean demandsSync;
    final int weightBytes;
    final @Nullable Blind blind;

    @Nullable
    Outcome outcome;

    @Nullable
    RuntimeException refusal;

    /** A transaction that the caller encoded, which holds as long as the layout is at that version. */
    record Blind(List<Event> events, EncodedTransaction encoded, List<Result> results, long layoutSeq) {}

    Proposal(Request request, @Nullable Blind blind, Function<Outcome, R> answer, boolean async, boolean demandsSync) {
        this.answer = answer;
        this.request = request;
        this.blind = blind;
        this.async = async;
        this.demandsSync = demandsSync;
        this.weightBytes = (int) request.weightBytes() + 100;
    }

    boolean needsState(long layoutSeq) {
        return blind == null ? !request.operations().isEmpty() || request.id() != null : blind.layoutSeq() != layoutSeq;
    }

    void complete(@Nullable Throwable failure) {
        if (failure != null) {
            reply.completeExceptionally(failure);
        } else if (refusal != null) {
            reply.completeExceptionally(refusal);
        } else {
            try {
                reply.complete(answer.apply(requireNonNull(outcome)));
            } catch (RuntimeException e) {
                reply.completeExceptionally(e);
            }
        }
    }
}
