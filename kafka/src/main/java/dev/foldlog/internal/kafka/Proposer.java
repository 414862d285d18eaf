package dev.foldlog.internal.kafka;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.error.FoldlogException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.frame.FrameBuilder;
import dev.foldlog.internal.log.LogOptions;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.Threads;
import dev.foldlog.internal.operation.Outcome;
import dev.foldlog.internal.operation.Request;
import dev.foldlog.internal.state.Projector;
import dev.foldlog.internal.state.View;
import dev.foldlog.internal.write.Appender;
import dev.foldlog.internal.write.CommitGate;
import dev.foldlog.internal.write.Notifier;
import dev.foldlog.internal.write.Proposal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Takes requests through the topic. It proposes one {@link Round} at a time, and replies once it has read the verdict back.
 * Only a round that was rejected is decided and sent again, so none applies twice.
 */
final class Proposer implements Appender {
    private static final int WAITING_BYTES = 8 << 20;

    private record Waiting(Proposal<?> proposal, long sinceNanos) {}

    private final Topic topic;
    private final Membership membership;
    private final LogOptions options;
    private final Projector projector;
    private final Appender local;
    private final CommitGate gate;
    private final Applier applier;
    private final Notifier notifier = new Notifier();
    private final Semaphore room = new Semaphore(WAITING_BYTES, true);

    /** Ends with an empty item. */
    private final BlockingQueue<Optional<Waiting>> queue = new LinkedBlockingQueue<>();

    private final Thread thread = Threads.daemon("foldlog-proposer", this::run);
    private long lastVerdictNanos = System.nanoTime();
    private @Nullable KafkaProducer<byte[], byte[]> producer;
    private volatile boolean identified;
    private volatile boolean closed;
    private volatile long lastWrittenSeq;

    Proposer(LogReader log, Projector projector, Appender local, CommitGate gate) {
        this.gate = gate;
        this.options = log.options();
        this.projector = projector;
        this.local = local;
        this.membership = Membership.read(log.directory());
        if (membership.firstOffset() == 0) {
            throw new StoreIoException(
                    log.directory().file()
                            + " is moving onto a topic; if that was cut short, run `foldlog init --kafka` again with a new topic");
        }
        this.topic = new Topic(membership.address(), options.timeout());
        try {
            this.applier = new Applier(topic, membership, log, projector);
        } catch (RuntimeException e) {
            topic.close();
            throw e;
        }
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
        if (!identified && !topic.id().equals(membership.topicId())) {
            throw topic.truncated("it was deleted, and this is another of its name");
        }
        identified = true;
        long applied = applier.tip().topicOffset();
        long end = topic.end();
        if (end < applied) {
            throw topic.truncated("it ends at offset " + end + ", but this host has applied " + applied);
        }
        // A long way behind is no fault, as long as it shrinks.
        for (long seq = applier.tip().seq();
                !applier.awaitOffset(end, System.nanoTime() + topic.timeout.toNanos());
                seq = applier.tip().seq()) {
            if (applier.tip().seq() == seq) {
                throw topic.unreachable("its messages do not arrive");
            }
        }
    }

    @Override
    public long lastWrittenSeq() {
        return lastWrittenSeq;
    }

    @Override
    public long writtenBytes() {
        return applier.appliedBytes();
    }

    private void run() {
        List<Optional<Waiting>> taken = new ArrayList<>();
        try {
            while (!taken.isEmpty() || taken.add(queue.take())) {
                queue.drainTo(taken, 8192 - taken.size());
                List<Proposal<?>> proposals = taken.stream()
                        .flatMap(Optional::stream)
                        .<Proposal<?>>map(Waiting::proposal)
                        .toList();
                if (proposals.isEmpty()) {
                    return;
                }
                List<Proposal<?>> settled = propose(proposals, taken.get(0).orElseThrow().sinceNanos);
                taken.subList(0, settled.size()).clear();
                room.release(settled.stream().mapToInt(Proposer::weight).sum());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Settles the first proposals, and returns them. */
    private List<Proposal<?>> propose(List<Proposal<?>> waiting, long sinceNanos) {
        List<Proposal<?>> settled = waiting;
        Throwable failure = null;
        try {
            if (!identified) {
                catchUp();
            }
            gate.before();
            long deadline = Math.max(sinceNanos + topic.timeout.toNanos(), lastVerdictNanos + topic.timeout.toNanos());
            for (long verdict = Verdicts.REJECTED; verdict == Verdicts.REJECTED; ) {
                if (System.nanoTime() - deadline > 0) {
                    throw topic.unreachable("no proposal got through within the timeout");
                }
                boolean blind = !waiting.get(0).needsState(applier.tip().layoutSeq());
                View snapshot = blind
                                && projector.recentLayout().version()
                                        == applier.tip().layoutSeq()
                        ? projector.recent()
                        : projector.current();
                Round round = new Round(
                        snapshot,
                        FrameBuilder.timeAfter(
                                applier.tip().timeMillis(), options.clock().millis()),
                        waiting,
                        membership.mostMessageBytes() / 2);
                settled = round.decided;
                Motion motion = round.motion();
                verdict = send(motion, deadline);
                if (verdict != Verdicts.REJECTED) {
                    round.countedUpTo(verdict);
                    lastWrittenSeq = motion.transactions().isEmpty() ? lastWrittenSeq : verdict;
                    lastVerdictNanos = System.nanoTime();
                }
            }
        } catch (RuntimeException | Error e) {
            failure = e;
        }
        gate.after();
        Proposal.settle(settled, failure, notifier);
        return settled;
    }

    private long send(Motion motion, long deadlineNanos) {
        byte[] message = motion.encode();
        if (message.length > membership.mostMessageBytes()) {
            throw new InvalidInputException(
                    "the transaction is larger than the " + (membership.mostMessageBytes() / 1024 + 1)
                            + " KiB that the topic takes in one message; write it in parts");
        }
        producer = producer != null ? producer : topic.producer();
        Future<RecordMetadata> sent = producer.send(topic.record(message));
        try {
            long offset = sent.get(Math.max(0, deadlineNanos - System.nanoTime()), TimeUnit.NANOSECONDS)
                    .offset();
            long verdict = applier.awaitOffset(offset + 1, deadlineNanos) ? applier.verdict(offset) : Verdicts.UNKNOWN;
            if (verdict == Verdicts.UNKNOWN) {
                throw new TimeoutException("its verdict did not come back");
            }
            return verdict;
        } catch (ExecutionException | TimeoutException | InterruptedException | FoldlogException e) {
            // Whatever the producer still holds must not arrive after a later write.
            producer.close(Duration.ZERO);
            producer = null;
            throw StoreIoException.unconfirmed(
                    "the topic " + topic.partition.topic() + " did not confirm a write ("
                            + requireNonNullElse(
                                    requireNonNullElse(e.getCause(), e).getMessage(), "timed out") + ")",
                    e);
        }
    }

    private static int weight(Proposal<?> proposal) {
        return Math.min(WAITING_BYTES, proposal.weightBytes);
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            queue.add(Optional.empty());
        }
        Threads.join(thread);
        boolean interrupted = Thread.interrupted();
        try (local;
                notifier;
                topic;
                applier) {
            if (producer != null) {
                producer.close(Duration.ofSeconds(1));
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
