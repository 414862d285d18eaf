package dev.foldlog.internal.kafka;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.frame.FrameBuilder;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.LogWriter;
import dev.foldlog.internal.log.Threads;
import dev.foldlog.internal.publish.Witnesses;
import dev.foldlog.internal.state.Projector;
import dev.foldlog.internal.transaction.Chain;
import dev.foldlog.internal.transaction.Tip;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Applies the topic to the local log, on a thread of its own. Each process of a host runs one. The next offset is part of
 * each frame, so under the append lock they agree on what is left to do, and a crash neither skips nor repeats.
 */
final class Applier implements AutoCloseable {
    private static final int REMEMBERED_VERDICTS = 16 << 10;

    private final Topic topic;
    private final Membership membership;
    private final Projector projector;
    private final LogWriter log;
    private final Verdicts shared;
    private final Chain chain = new Chain();
    private final Thread thread = Threads.daemon("foldlog-applier", this::run);

    /** Guards the fields below. */
    private final ReentrantLock lock = new ReentrantLock();

    private final Condition advanced = lock.newCondition();
    private final NavigableMap<Long, Long> verdicts = new TreeMap<>();
    private long nextOffset;
    private @Nullable RuntimeException failure;

    private volatile @Nullable KafkaConsumer<byte[], byte[]> consumer;
    private volatile Tip tip = Tip.EMPTY;
    private volatile long appliedBytes;
    private volatile boolean closed;

    Applier(Topic topic, Membership membership, LogReader reader, Projector projector) {
        this.topic = topic;
        this.membership = membership;
        this.projector = projector;
        try {
            this.shared = new Verdicts(reader.directory());
        } catch (IOException e) {
            throw new StoreIoException("write to " + reader.directory().path(), e);
        }
        this.log = new LogWriter(reader.directory(), reader.options(), () -> Witnesses.highestSeq(reader.directory()));
        try {
            log.awaitDurable(log.append(frame -> tip = frame.before()));
            log.rest();
        } catch (RuntimeException e) {
            log.close();
            throw e;
        }
        this.nextOffset = Math.max(membership.firstOffset(), tip.topicOffset());
        thread.start();
    }

    Tip tip() {
        return tip;
    }

    long appliedBytes() {
        return appliedBytes;
    }

    /** Returns whether all before an offset was applied in time. */
    boolean awaitOffset(long offset, long deadlineNanos) {
        boolean interrupted = Thread.interrupted();
        lock.lock();
        try {
            while (nextOffset < offset && failure == null && deadlineNanos - System.nanoTime() > 0) {
                try {
                    advanced.awaitNanos(deadlineNanos - System.nanoTime());
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
            if (failure != null) {
                throw failure;
            }
            return nextOffset >= offset;
        } finally {
            lock.unlock();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    long verdict(long offset) {
        lock.lock();
        try {
            return verdicts.getOrDefault(offset, Verdicts.UNKNOWN);
        } finally {
            lock.unlock();
        }
    }

    private void run() {
        long expected = Math.max(membership.firstOffset(), tip.topicOffset());
        try (KafkaConsumer<byte[], byte[]> messages = topic.consumerFrom(expected)) {
            consumer = messages;
            while (!closed) {
                Map<Long, Long> found = new HashMap<>();
                LogWriter.Receipt receipt = null;
                for (ConsumerRecord<byte[], byte[]> message : messages.poll(Duration.ofSeconds(1))) {
                    if (message.offset() != expected++) {
                        throw topic.truncated("offset " + (expected - 1) + " is missing");
                    }
                    Motion motion = Motion.decode(message.value(), chain);
                    receipt = log.append(frame -> found.put(message.offset(), apply(message.offset(), motion, frame)));
                }
                if (receipt != null) {
                    log.awaitDurable(receipt);
                    publish(found, expected, null);
                    log.rest();
                }
            }
        } catch (InvalidOffsetException e) {
            publish(
                    Map.of(),
                    0,
                    topic.truncated("this host needs offset " + expected + ", which the brokers no longer hold"));
        } catch (KafkaException e) {
            publish(Map.of(), 0, topic.unreachable(String.valueOf(e.getMessage())));
        } catch (RuntimeException e) {
            publish(Map.of(), 0, e);
        }
    }

    private long apply(long offset, @Nullable Motion motion, FrameBuilder frame) {
        tip = frame.before();
        if (offset < tip.topicOffset()) {
            return shared.get(offset);
        }
        long verdict = Verdicts.REJECTED;
        if (motion != null
                && motion.layoutSeq() == tip.layoutSeq()
                && (motion.exactSeq() == 0 || motion.exactSeq() == tip.seq())) {
            frame.applying(offset, motion.timeAfter(tip.timeMillis()));
            List<Boolean> holds = new ArrayList<>(motion.dependsOnState() ? List.of() : List.of(true));
            // The decision is skipped if it meets a damaged checkpoint, which is then out of the way.
            while (holds.isEmpty()) {
                projector.atHead(frame.seq(), head -> holds.add(motion.readsHold(head.snapshot(), frame.timeMillis())));
            }
            if (holds.get(0)) {
                motion.transactions().forEach(frame::add);
                long before = appliedBytes;
                appliedBytes = before + frame.sizeBytes();
                verdict = frame.seq();
            }
        }
        shared.put(offset, verdict);
        return verdict;
    }

    private void publish(Map<Long, Long> found, long reached, @Nullable RuntimeException problem) {
        lock.lock();
        try {
            verdicts.putAll(found);
            verdicts.headMap(reached - REMEMBERED_VERDICTS).clear();
            nextOffset = Math.max(nextOffset, reached);
            failure = problem;
            advanced.signalAll();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void close() {
        closed = true;
        Optional.ofNullable(consumer).ifPresent(KafkaConsumer::wakeup);
        Threads.join(thread);
        log.close();
    }
}
