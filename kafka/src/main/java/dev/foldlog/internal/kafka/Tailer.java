package dev.foldlog.internal.kafka;

import dev.foldlog.error.LockTimeoutException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.api.settings.TopicAddress;
import dev.foldlog.internal.base.threads.Threads;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.transaction.Chain;
import dev.foldlog.internal.log.transaction.Tip;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;

/**
 * Reads the topic on a thread of its own, and gives the {@link Applier} only what continues this host's copy.
 *
 * <p>It works in passes. A pass starts at the last message that added to the copy, and first checks that the topic
 * still holds that message. The pass ends, and another starts, whenever the topic may have lost messages: after a new
 * connection, a failure, or an unexpected answer from the brokers.
 */
final class Tailer implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(500);
    private static final Duration LOOK_EVERY = Duration.ofSeconds(1);
    private static final Duration RETRY_AFTER = Duration.ofMillis(200);

    private final TopicClient topic;
    private final Membership membership;
    private final LogReader log;
    private final Applier applier;
    private final ApplierProgress progress;
    private final Continuity continuity;
    private final Chain chain = new Chain();
    final SentMessages sent = new SentMessages();
    private final Thread thread = Threads.daemon("foldlog-applier", this::run, this::failWaiters);

    private volatile @Nullable KafkaConsumer<byte[], byte[]> consumer;
    private volatile long adminConnections;
    private volatile boolean closed;

    Tailer(TopicClient topic, Membership membership, LogReader log, Applier applier, ApplierProgress progress) {
        this.topic = topic;
        this.membership = membership;
        this.log = log;
        this.applier = applier;
        this.progress = progress;
        this.continuity = new Continuity(topic, membership, log);
        thread.start();
    }

    /**
     * Starts a new pass if the topic's end is before a point that this host had already reached, or if the brokers'
     * answer came over a new connection.
     */
    void doubtUnlessExpected(long end, ApplierProgress.Reached beforeAsking) {
        if (end < beforeAsking.offset() || topic.connections() != adminConnections) {
            progress.doubt();
            wake();
        }
    }

    private void run() {
        try {
            KafkaConsumer<byte[], byte[]> messages = topic.consumer();
            consumer = messages;
            while (!closed) {
                try {
                    new Pass(messages).follow();
                } catch (WakeupException expected) {
                    // Another thread wants a new pass, or is closing this tailer.
                } catch (KafkaException e) {
                    pauseAfter(topic.unreachable(e), !(e instanceof RetriableException));
                } catch (StoreIoException | LockTimeoutException e) {
                    membership.requireCurrent(log.directory());
                    pauseAfter(e, true);
                } catch (OutOfMemoryError | InternalError e) {
                    pauseAfter(new StoreIoException("cannot apply the topic " + topic.name() + ": " + e), true);
                }
            }
        } catch (RuntimeException e) {
            progress.end(e);
        } finally {
            Optional.ofNullable(consumer).ifPresent(Clients::closeAtOnce);
        }
    }

    private void failWaiters(Throwable failure) {
        progress.end(new StoreIoException(
                "cannot apply the topic " + topic.name() + ": " + failure + "; open the store again"));
    }

    private void pauseAfter(RuntimeException problem, boolean failsWaiters) {
        progress.setBack(problem, failsWaiters);
        if (!closed) {
            LockSupport.parkNanos(RETRY_AFTER.toNanos());
        }
    }

    private final class Pass {
        private final KafkaConsumer<byte[], byte[]> messages;
        private final Tip start;
        private long position;
        private long end;
        private long connections;
        private boolean checked;

        /**
         * The pending request for the topic's end. {@code lookedAt} is the position when it was sent, and
         * {@code lookedNanos} is when the last answer came.
         */
        private @Nullable CompletableFuture<Long> look;

        private long lookedAt;
        private long lookedNanos = System.nanoTime();

        Pass(KafkaConsumer<byte[], byte[]> messages) {
            progress.beginCheck();
            membership.requireCurrent(log.directory());
            this.messages = messages;
            this.start = applier.readTip();
            this.end = continuity.requireEnd(start);
            this.position = membership.nextOffset(start) - 1;
            adminConnections = topic.connections();
            messages.seek(topic.partition, position);
        }

        void follow() {
            try {
                while (!closed && take(messages.poll(POLL)) && isAsExpected()) {
                    // The condition does the work: each iteration applies one batch.
                }
            } catch (InvalidOffsetException e) {
                // The topic no longer has this offset. If the check passes, only messages that added nothing to the log
                // were lost, and a new pass can start.
                continuity.require(applier.readTip());
            }
        }

        /** Applies a batch. Returns false if the pass must end. */
        private boolean take(ConsumerRecords<byte[], byte[]> batch) {
            if (checked && TopicClient.connections(messages.metrics()) != connections) {
                return false;
            }
            boolean first = !checked;
            boolean checkedForUntied = first;
            for (ConsumerRecord<byte[], byte[]> message : batch) {
                if (!checked) {
                    check(message);
                    continue;
                }
                TopicAddress destination = Fence.destination(message, membership.topicId());
                if (destination != null) {
                    progress.advance(applier.settle(message.offset()));
                    throw DiscontinuityException.moved(topic, destination);
                }
                WriteMessage write = sent.decode(message.value(), chain);
                Tie tie = Tie.of(message);
                if (write != null && tie == null && !checkedForUntied) {
                    continuity.require(applier.readTip());
                    checkedForUntied = true;
                }
                boolean mayCount = write != null && (tie == null || holds(tie, message.offset()));
                if (!applier.apply(message, mayCount ? write : null)) {
                    return false;
                }
            }
            if (!checked) {
                return true;
            }
            // Offsets have holes where another producer's transactions ended.
            OffsetAndMetadata next = batch.nextOffsets().get(topic.partition);
            position = next == null ? position : next.offset();
            ApplierProgress.Reached reached = applier.settle(position);
            if (first) {
                noteContact();
            }
            return progress.advance(reached);
        }

        private void check(ConsumerRecord<byte[], byte[]> last) {
            connections = TopicClient.connections(messages.metrics());
            // The topic's id is checked again, because the topic may have been deleted and created again since the pass
            // began.
            end = topic.endIfStill(membership.topicId());
            adminConnections = topic.connections();
            continuity.requireLast(last, start);
            applier.resume(last, start);
            checked = true;
        }

        /**
         * Returns whether the topic holds the message that a tie names. If this host's verdicts do not confirm that,
         * either this host or the message's writer has seen messages that the topic lost. The topic is then read to
         * find out which.
         */
        private boolean holds(Tie tie, long offset) {
            boolean possible = tie.topicId().equals(membership.topicId()) && tie.offset() >= 0 && tie.offset() < offset;
            Verdicts.MessageVerdict known = possible ? applier.verdicts.get(tie.offset()) : null;
            if (known != null && known.fingerprint() == tie.fingerprint() && known.seq() != Verdicts.REJECTED) {
                return true;
            }
            ConsumerRecord<byte[], byte[]> tied = possible ? topic.read(tie.offset()) : null;
            continuity.require(applier.readTip());
            return tied != null && Tie.fingerprint(tied) == tie.fingerprint();
        }

        /**
         * Asks the brokers for the topic's end once a second, without blocking, and returns false if an answer calls
         * for a new pass. Polling alone is not enough, because a deleted topic just delivers nothing.
         */
        private boolean isAsExpected() {
            if (look == null && System.nanoTime() - lookedNanos > LOOK_EVERY.toNanos()) {
                look = topic.askEndIfStill(membership.topicId());
                lookedAt = position;
            }
            if (look == null || !look.isDone()) {
                return true;
            }
            if (look.isCompletedExceptionally() || look.join() < lookedAt || topic.connections() != adminConnections) {
                return false;
            }
            end = look.join();
            look = null;
            lookedNanos = System.nanoTime();
            membership.requireCurrent(log.directory());
            noteContact();
            return true;
        }

        private void noteContact() {
            long nowMillis = log.options().clock().millis();
            new LastContact(position, Math.max(position, end), nowMillis).write(log.directory());
        }
    }

    private void wake() {
        Optional.ofNullable(consumer).ifPresent(KafkaConsumer::wakeup);
    }

    /** Stops the thread. This also aborts the topic's clients, because the thread may be waiting in one of them. */
    @Override
    public void close() {
        closed = true;
        wake();
        topic.abandon();
        Threads.join(thread);
    }
}
