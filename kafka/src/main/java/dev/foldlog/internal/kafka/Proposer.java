package dev.foldlog.internal.kafka;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.api.cluster.Cluster;
import dev.foldlog.internal.base.threads.Threads;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.frame.FrameBuilder;
import dev.foldlog.internal.projector.state.Projector;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.commit.Appender;
import dev.foldlog.internal.writer.commit.CommitGate;
import dev.foldlog.internal.writer.commit.Notifier;
import dev.foldlog.internal.writer.commit.Proposal;
import dev.foldlog.internal.writer.request.Outcome;
import dev.foldlog.internal.writer.request.Request;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.apache.kafka.common.KafkaException;

/**
 * Writes requests through the topic. It sends one {@link Flight} at a time, and replies once its messages have been
 * read back and accepted. A round is decided and sent again only if it was rejected, so no request is applied
 * twice.
 */
final class Proposer implements Cluster.Host {
    private static final int WAITING_BYTES = 12 << 20;

    private record Waiting(Proposal<?> proposal, long sinceNanos) {}

    private final TopicLink link;
    private final TopicClient topic;
    private final LogReader log;
    private final Projector projector;
    private final Appender local;
    private final CommitGate gate;

    private final Notifier notifier = new Notifier();
    private final Semaphore room = new Semaphore(WAITING_BYTES, true);

    /** The proposals that wait. Closing adds an empty item, which tells the thread to stop. */
    private final BlockingQueue<Optional<Waiting>> queue = new LinkedBlockingQueue<>();

    /** What the thread has taken from the queue and not yet answered. Only that thread uses it. */
    private final List<Optional<Waiting>> taken = new ArrayList<>();

    private final Thread thread = Threads.daemon("foldlog-proposer", this::run, this::failWaiters);
    private long lastVerdictNanos = System.nanoTime();
    private volatile boolean caughtUpOnce;
    private volatile boolean closed;
    private volatile long lastWrittenSeq;

    Proposer(LogReader log, Projector projector, Appender local, CommitGate gate) {
        this.gate = gate;
        this.projector = projector;
        this.local = local;
        this.log = log;
        this.link = new TopicLink(log, projector);
        this.topic = link.topic;
        thread.start();
    }

    @Override
    public Outcome write(Request request) {
        return Threads.await(submit(request, Function.identity(), false));
    }

    @Override
    public <R> CompletableFuture<R> submit(Request request, Function<Outcome, R> answer, boolean forUsers) {
        Proposal<R> proposal = Proposal.of(request, projector, answer, forUsers);
        room.acquireUninterruptibly(weight(proposal));
        synchronized (this) {
            if (closed) {
                room.release(weight(proposal));
                throw new IllegalStateException("the store is closed");
            }
            queue.add(Optional.of(new Waiting(proposal, System.nanoTime())));
        }
        return proposal.reply;
    }

    @Override
    public void drain() {
        room.acquireUninterruptibly(WAITING_BYTES);
        room.release(WAITING_BYTES);
    }

    @Override
    public long sync() {
        return local.sync();
    }

    @Override
    public void catchUp() {
        topic.explaining(() -> {
            link.catchUp();
            return true;
        });
        caughtUpOnce = true;
    }

    @Override
    public void requireLive() {
        topic.explaining(() -> {
            link.progress.requireLive();
            return true;
        });
    }

    @Override
    public Cluster.HostStatus status() {
        return new TopicStatus(log, link.membership).asHeard(link.progress);
    }

    @Override
    public long mostTransactionBytes() {
        return link.membership.mostMessageBytes();
    }

    @Override
    public long lastWrittenSeq() {
        return lastWrittenSeq;
    }

    @Override
    public long writtenBytes() {
        return link.appliedBytes();
    }

    private void run() {
        while (true) {
            try {
                if (taken.isEmpty()) {
                    taken.add(queue.take());
                }
            } catch (InterruptedException expected) {
                continue; // Only closing stops this thread.
            }
            queue.drainTo(taken, 16_384 - taken.size());
            List<Proposal<?>> proposals = takenProposals();
            if (proposals.isEmpty()) {
                return;
            }
            List<Proposal<?>> settled = propose(proposals, taken.get(0).orElseThrow().sinceNanos);
            taken.subList(0, settled.size()).clear();
            room.release(settled.stream().mapToInt(Proposer::weight).sum());
        }
    }

    private List<Proposal<?>> takenProposals() {
        return taken.stream()
                .flatMap(Optional::stream)
                .<Proposal<?>>map(Waiting::proposal)
                .toList();
    }

    /** Refuses further writes and fails those that wait, because the thread that would answer them is dying. */
    private void failWaiters(Throwable cause) {
        synchronized (this) {
            closed = true;
        }
        room.release(WAITING_BYTES);
        queue.drainTo(taken);
        Throwable failure = StoreIoException.unconfirmed("cannot write to the topic any more: " + cause, cause);
        takenProposals().forEach(proposal -> proposal.fail(failure));
    }

    /** Sends as many of the first proposals as fit in one flight, replies to them, and returns them. */
    private List<Proposal<?>> propose(List<Proposal<?>> waiting, long sinceNanos) {
        List<Proposal<?>> settled = waiting;
        Throwable failure = null;
        try {
            if (!caughtUpOnce) {
                catchUp();
            }
            requireLive();
            gate.before();
            long deadline = Math.max(sinceNanos + topic.timeout.toNanos(), lastVerdictNanos + topic.timeout.toNanos());
            List<Proposal<?>> accepted = List.of();
            while (accepted.isEmpty()) {
                if (System.nanoTime() - deadline > 0) {
                    throw topic.unreachable(new KafkaException("no proposal got through within the timeout"));
                }
                boolean blind = !waiting.get(0).needsState(link.tip().layoutSeq());
                boolean recentWillDo = blind
                        && projector.recentLayout().version() == link.tip().layoutSeq();
                View snapshot = recentWillDo ? projector.recent() : projector.current();
                long nowMillis = FrameBuilder.timeAfter(
                        link.tip().timeMillis(), log.options().clock().millis());
                Flight flight = new Flight(snapshot, nowMillis, waiting, link.membership.mostMessageBytes() / 2);
                settled = flight.decided();
                List<WriteMessage> writes = flight.messages();
                long[] verdicts = topic.explaining(() -> link.send(writes, snapshot.seq(), deadline));
                accepted = flight.accepted(verdicts);
                if (!writes.get(0).transactions().isEmpty() && !accepted.isEmpty()) {
                    lastWrittenSeq = Arrays.stream(verdicts).max().orElseThrow();
                }
            }
            settled = accepted;
            lastVerdictNanos = System.nanoTime();
        } catch (RuntimeException | Error e) {
            failure = e;
        }
        gate.after();
        Proposal.settle(settled, failure, notifier);
        return settled;
    }

    private static int weight(Proposal<?> proposal) {
        return Math.min(WAITING_BYTES, proposal.weightBytes());
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            queue.add(Optional.empty());
        }
        Threads.join(thread);
        try (local;
                notifier) {
            link.close();
        }
    }
}
