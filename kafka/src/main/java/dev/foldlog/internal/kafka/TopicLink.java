package dev.foldlog.internal.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.foldlog.error.DamagedException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.transaction.Tip;
import dev.foldlog.internal.projector.state.Projector;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/**
 * A process's connection to its topic. It keeps the host's copy up to date, and sends writes. Only one thread sends.
 */
final class TopicLink implements AutoCloseable {
    /** How often a sender that waits for the brokers looks whether the topic was lost meanwhile. */
    private static final long SLICE_NANOS = 200_000_000;

    final TopicClient topic;
    final Membership membership;
    final ApplierProgress progress = new ApplierProgress();

    private final StoreDirectory directory;
    private final Applier applier;
    private final Tailer tailer;
    private @Nullable KafkaProducer<byte[], byte[]> producer;

    TopicLink(LogReader log, Projector projector) {
        this.directory = log.directory();
        this.membership = Membership.settled(directory);
        this.topic = new TopicClient(
                membership.address(), directory.file(), log.options().timeout());
        try {
            this.applier = new Applier(membership, log, projector);
        } catch (RuntimeException e) {
            topic.close();
            throw e;
        }
        this.tailer = new Tailer(topic, membership, log, applier, progress);
    }

    /** Returns the end of the local log as it was last seen. */
    Tip tip() {
        return applier.tip();
    }

    long appliedBytes() {
        return applier.appliedBytes();
    }

    /** Waits until the local log has every write that was acknowledged anywhere. */
    void catchUp() {
        progress.requireLive();
        Optional<ApplierProgress.Reached> before = progress.reached();
        long end = topic.endIfStill(membership.topicId());
        before.ifPresent(reached -> tailer.doubtUnlessExpected(end, reached));
        // Catching up may take longer than the timeout. It fails only if a whole timeout passes without the log
        // growing.
        for (long seq = tip().seq();
                progress.await(reached -> reached.offset() >= end, deadline()) == null;
                seq = tip().seq()) {
            if (tip().seq() == seq) {
                throw stalled();
            }
        }
    }

    long deadline() {
        return System.nanoTime() + topic.timeout.toNanos();
    }

    /**
     * Sends writes that were decided against the state at {@code seq}, and waits for their verdicts. Returns for each
     * the log's seq after it, or {@link Verdicts#REJECTED}.
     */
    long[] send(List<WriteMessage> writes, long seq, long deadlineNanos) {
        List<SentMessages.EncodedWrite> messages = writes.stream()
                .map(write -> new SentMessages.EncodedWrite(write.encode(), write))
                .toList();
        if (messages.stream().anyMatch(message -> message.bytes().length > membership.mostMessageBytes())) {
            throw tooLarge();
        }
        progress.requireLive();
        ApplierProgress.Reached known = progress.await(reached -> reached.seq() >= seq, deadlineNanos);
        if (known == null) {
            throw stalled();
        }
        KafkaProducer<byte[], byte[]> sender = producer != null ? producer : topic.producer();
        producer = sender;
        try {
            tailer.sent.set(messages);
            List<CompletableFuture<Long>> offsets = messages.stream()
                    .map(message -> topic.send(sender, message.bytes(), known.tie()))
                    .toList();
            long[] verdicts = new long[messages.size()];
            for (int i = 0; i < verdicts.length; i++) {
                // Each verdict renews the time limit.
                long dueNanos = i == 0 ? deadlineNanos : deadline();
                verdicts[i] = awaitVerdict(
                        awaitOffset(offsets.get(i), dueNanos), messages.get(i).bytes(), dueNanos);
            }
            return verdicts;
        } catch (ExecutionException | TimeoutException | InterruptedException | RuntimeException e) {
            // The producer is closed, so that a message which it still holds cannot arrive after a later write.
            sender.close(Duration.ZERO);
            producer = null;
            throw failure(e instanceof ExecutionException ? requireNonNull(e.getCause()) : e, messages.size() == 1);
        } finally {
            tailer.sent.set(List.of());
        }
    }

    private long awaitVerdict(long offset, byte[] message, long deadlineNanos) throws TimeoutException {
        Predicate<ApplierProgress.Reached> answered =
                reached -> reached.offset() > offset && isOf(applier.verdicts.get(offset), message);
        if (progress.await(answered, deadlineNanos) == null) {
            throw new TimeoutException("its verdict did not come back");
        }
        Verdicts.MessageVerdict verdict = applier.verdicts.get(offset);
        if (verdict == null) {
            throw new TimeoutException("its verdict is no longer known");
        }
        return verdict.seq();
    }

    /**
     * Returns false if the verdict is about a different message. That happens when the topic has lost messages and uses
     * their offsets again.
     */
    private static boolean isOf(Verdicts.@Nullable MessageVerdict verdict, byte[] message) {
        return verdict == null || (int) verdict.fingerprint() == Tie.checksum(message);
    }

    private long awaitOffset(CompletableFuture<Long> offset, long deadlineNanos)
            throws ExecutionException, InterruptedException, TimeoutException {
        while (true) {
            long left = deadlineNanos - System.nanoTime();
            try {
                return offset.get(Math.min(SLICE_NANOS, Math.max(0, left)), TimeUnit.NANOSECONDS);
            } catch (TimeoutException e) {
                progress.requireLive();
                if (left <= SLICE_NANOS) {
                    throw e;
                }
            }
        }
    }

    /** A refusal shows that nothing was written only if its message was sent {@code alone}. */
    private RuntimeException failure(Throwable cause, boolean alone) {
        if (alone && cause instanceof RecordTooLargeException) {
            return tooLarge();
        }
        if (alone && cause instanceof AuthorizationException refusal) {
            return topic.unreachable(refusal);
        }
        DiscontinuityException loss =
                cause instanceof DiscontinuityException known ? known : topic.confirmedLoss(membership.topicId());
        if (loss != null) {
            return new DamagedException(loss.getMessage() + "; look afterwards whether this write is there");
        }
        return StoreIoException.unconfirmed(
                "the topic " + topic.name() + " did not confirm a write ("
                        + requireNonNullElse(cause.getMessage(), "timed out") + ")",
                cause);
    }

    private RuntimeException stalled() {
        return progress.problem().orElseGet(() -> topic.unreachable(new KafkaException("its messages do not arrive")));
    }

    private InvalidInputException tooLarge() {
        return new InvalidInputException(
                "the transaction is larger than what the topic takes in one message, which was "
                        + (membership.mostMessageBytes() / 1024 + 1) + " KiB when this host joined; write it in parts");
    }

    @Override
    public void close() {
        boolean interrupted = Thread.interrupted();
        try (topic;
                applier;
                tailer) {
            if (producer != null) {
                producer.close(Duration.ofSeconds(1));
            }
            progress.reached()
                    .ifPresent(reached -> LastContact.read(directory)
                            .filter(last -> last.reached() < reached.offset())
                            .ifPresent(last -> new LastContact(
                                            reached.offset(), Math.max(last.end(), reached.offset()), last.timeMillis())
                                    .write(directory)));
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
