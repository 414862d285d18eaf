package dev.foldlog.internal.write;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.layout.Layout;
import dev.foldlog.internal.lock.Patience;
import dev.foldlog.internal.log.Committer;
import dev.foldlog.internal.log.LogOptions;
import dev.foldlog.internal.log.LogWriter;
import dev.foldlog.internal.log.Threads;
import dev.foldlog.internal.operation.Outcome;
import dev.foldlog.internal.operation.Request;
import dev.foldlog.internal.state.Projector;
import dev.foldlog.internal.transaction.Event;
import dev.foldlog.internal.transaction.Limits;
import dev.foldlog.internal.transaction.Origin;
import dev.foldlog.internal.transaction.TransactionEncoder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Takes requests from any thread to the log. All that can be done without the lock is done on the caller's thread. */
public final class StateWriter implements AutoCloseable {
    /** How long closing waits for callbacks on the last futures, one of which may be the closer. */
    private static final Duration CALLBACK_GRACE = Duration.ofSeconds(1);

    private final Projector projector;
    private final Committer<Proposal<?>> committer;
    private final ExecutorService notifier =
            Executors.newCachedThreadPool(task -> Threads.daemon("foldlog-notifier", task));
    private final StateDecider decider;

    public StateWriter(LogWriter log, LogOptions options, Projector projector) {
        this.projector = projector;
        this.decider = new StateDecider(projector, notifier);
        this.committer = new Committer<>(log, options, decider);
    }

    /** Returns once the request is acknowledged. An interrupt does not end the wait, and stays set. */
    public Outcome write(Request request) {
        Proposal<Outcome> proposal = propose(request, Function.identity(), false);
        committer.commit(proposal);
        return Threads.await(proposal.reply);
    }

    /** Waits until every request submitted so far has its reply. */
    public void drain() {
        committer.awaitIdle();
    }

    /** Queues the request. If {@code forUsers}, callbacks on the future never run on the committer, so they may block. */
    public <R> CompletableFuture<R> submit(Request request, Function<Outcome, R> answer, boolean forUsers) {
        Proposal<R> proposal = propose(request, answer, forUsers);
        committer.submit(proposal);
        return proposal.reply;
    }

    private <R> Proposal<R> propose(Request request, Function<Outcome, R> answer, boolean forUsers) {
        Limits.checkTransaction(
                request.weightBytes() - 160L * request.operations().size());
        Layout layout = projector.recent().layout();
        Proposal.Blind blind = null;
        try {
            List<Event> events = request.blindEvents(layout);
            blind = events == null
                    ? null
                    : new Proposal.Blind(
                            events,
                            TransactionEncoder.encode(request.origin(), events),
                            request.blindResults(),
                            layout.version());
        } catch (InvalidInputException e) {
            // The layout at hand may be old, so the refusal is left to the current one.
        }
        return new Proposal<>(request, blind, answer, forUsers, false);
    }

    /** Waits until all that any process has appended is on disk, even in no-sync mode, and returns its last seq. */
    public long sync() {
        Proposal<Long> barrier =
                new Proposal<>(new Request(List.of(), Origin.here(), null), null, Outcome::seq, false, true);
        committer.commit(barrier);
        return Threads.await(barrier.reply);
    }

    /** Returns the last transaction that this writer had acknowledged, or 0. */
    public long lastWrittenSeq() {
        return decider.acknowledgedSeq();
    }

    /** Returns about how many bytes this writer has appended. */
    public long writtenBytes() {
        return decider.writtenWeight();
    }

    @Override
    public void close() {
        try {
            committer.close();
        } finally {
            notifier.shutdown();
            for (Patience patience = new Patience(CALLBACK_GRACE); !notifier.isTerminated() && patience.pause(); ) {
                Thread.onSpinWait();
            }
        }
    }
}
