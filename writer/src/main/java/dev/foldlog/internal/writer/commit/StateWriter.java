package dev.foldlog.internal.writer.commit;

import dev.foldlog.internal.base.threads.Threads;
import dev.foldlog.internal.log.Committer;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.projector.state.Projector;
import dev.foldlog.internal.writer.request.Outcome;
import dev.foldlog.internal.writer.request.Request;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Writes requests from any thread to the local log. Work that needs no lock is done on the caller's thread. */
public final class StateWriter implements Appender {
    private final Projector projector;
    private final Committer<Proposal<?>> committer;
    private final Notifier notifier = new Notifier();
    private final StateDecider decider;

    public StateWriter(LogReader log, Projector projector, CommitGate gate) {
        this.projector = projector;
        this.decider = new StateDecider(projector, notifier, gate);
        this.committer = new Committer<>(log.openWriter(), log.options(), decider);
    }

    @Override
    public Outcome write(Request request) {
        Proposal<Outcome> proposal = Proposal.of(request, projector, Function.identity(), false);
        committer.commit(proposal);
        return Threads.await(proposal.reply);
    }

    @Override
    public <R> CompletableFuture<R> submit(Request request, Function<Outcome, R> answer, boolean forUsers) {
        Proposal<R> proposal = Proposal.of(request, projector, answer, forUsers);
        committer.submit(proposal);
        return proposal.reply;
    }

    @Override
    public void drain() {
        committer.awaitIdle();
    }

    @Override
    public long sync() {
        Proposal<Long> barrier =
                new Proposal<>(new Request(List.of(), Origin.here(), null), null, Outcome::seq, false, true);
        committer.commit(barrier);
        return Threads.await(barrier.reply);
    }

    @Override
    public void allow(long bytes) {
        decider.allow(bytes);
    }

    @Override
    public long lastWrittenSeq() {
        return decider.acknowledgedSeq();
    }

    @Override
    public long writtenBytes() {
        return decider.writtenWeight();
    }

    @Override
    public void close() {
        try (notifier) {
            committer.close();
        }
    }
}
