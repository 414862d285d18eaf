package dev.foldlog.internal.kafka;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.api.settings.TopicAddress;
import dev.foldlog.internal.base.advice.Advice;
import dev.foldlog.internal.base.threads.Patience;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * A client of one store's topic, which has a single partition. Its methods throw {@link KafkaException} or
 * {@link DiscontinuityException}, which {@link #explaining} turns into errors for users.
 */
final class TopicClient implements AutoCloseable {
    /**
     * How long an unknown topic is asked for again. A broker hears of a new topic only a moment after it is created.
     */
    private static final Duration NEWS_TRAVELS = Duration.ofSeconds(2);

    final TopicPartition partition;
    final Duration timeout;
    final Admin admin;
    final Path file;

    private final Clients clients;

    /** For reading single messages. Most hosts never need it. */
    private volatile @Nullable KafkaConsumer<byte[], byte[]> probe;

    /**
     * Connects to a topic. {@code file} is the store's canonical file, which error messages name in the commands that
     * they suggest.
     */
    TopicClient(TopicAddress address, Path file, Duration timeout) {
        this.file = file;
        this.timeout =
                Collections.min(List.of(Collections.max(List.of(timeout, Duration.ofSeconds(1))), Duration.ofDays(1)));
        this.partition = new TopicPartition(address.topic(), 0);
        this.clients = new Clients(address, this.timeout);
        this.admin = clients.admin();
    }

    String name() {
        return partition.topic();
    }

    KafkaProducer<byte[], byte[]> producer() {
        return clients.producer();
    }

    /** Returns a consumer that is yet to be told where to start. */
    KafkaConsumer<byte[], byte[]> consumer() {
        return clients.consumer(partition, 4 << 20);
    }

    /** Returns a future of the message's offset. */
    CompletableFuture<Long> send(KafkaProducer<byte[], byte[]> producer, byte[] message, @Nullable Tie tie) {
        CompletableFuture<Long> offset = new CompletableFuture<>();
        Future<?> unused = producer.send(
                new ProducerRecord<>(name(), 0, null, null, message, tie == null ? List.of() : List.of(tie.header())),
                (sent, failure) -> {
                    if (failure != null) {
                        offset.completeExceptionally(failure);
                    } else {
                        offset.complete(sent.offset());
                    }
                });
        return offset;
    }

    /** Returns the message at an offset, or null if there is none. One thread reads at a time. */
    @Nullable
    ConsumerRecord<byte[], byte[]> read(long offset) {
        if (offset >= end()) {
            return null;
        }
        KafkaConsumer<byte[], byte[]> reader = probe != null ? probe : clients.consumer(partition, 1);
        probe = reader;
        reader.seek(partition, offset);
        try {
            for (Patience patience = new Patience(timeout); reader.position(partition) <= offset; ) {
                for (ConsumerRecord<byte[], byte[]> message : reader.poll(Duration.ofMillis(200))) {
                    return message.offset() == offset ? message : null;
                }
                if (!patience.pause()) {
                    throw new TimeoutException("its messages do not arrive");
                }
            }
            return null;
        } catch (InvalidOffsetException e) {
            return null;
        }
    }

    /** Returns null at once if there is no such topic. */
    @Nullable
    TopicDescription find() {
        try {
            return await(askDescription());
        } catch (UnknownTopicOrPartitionException e) {
            return null;
        }
    }

    TopicDescription describe() {
        return onceKnown(this::askDescription);
    }

    String id() {
        return describe().topicId().toString();
    }

    long start() {
        return onceKnown(() -> askOffset(OffsetSpec.earliest()));
    }

    /** Returns the offset after every message that has been acknowledged. */
    long end() {
        return onceKnown(() -> askOffset(OffsetSpec.latest()));
    }

    /** Like {@link #end}, for a topic that must still have this id. */
    long endIfStill(String id) {
        return onceKnown(() -> askEndIfStill(id));
    }

    CompletableFuture<Long> askEndIfStill(String id) {
        CompletableFuture<Long> end = askOffset(OffsetSpec.latest());
        return askDescription()
                .thenCompose(found -> found.topicId().toString().equals(id)
                        ? end
                        : CompletableFuture.failedFuture(lost("it was deleted, and this is another of its name")));
    }

    /**
     * Returns the error for a lost topic if the brokers show within a second that it was deleted, and otherwise null.
     */
    @Nullable
    DiscontinuityException confirmedLoss(String id) {
        try {
            await(new CompletableFuture<Long>()
                    .completeOnTimeout(0L, 1, TimeUnit.SECONDS)
                    .applyToEither(askEndIfStill(id), end -> end));
            return null;
        } catch (DiscontinuityException e) {
            return e;
        } catch (KafkaException e) {
            return e instanceof UnknownTopicOrPartitionException ? lost("it was deleted") : null;
        }
    }

    /** Returns how many connections the admin client has made so far. */
    long connections() {
        return connections(admin.metrics());
    }

    /**
     * Returns how many connections a client has made. A rise may mean that a broker has restarted, and so may have lost
     * messages.
     */
    static long connections(Map<MetricName, ? extends Metric> metrics) {
        long made = 0;
        for (Map.Entry<MetricName, ? extends Metric> metric : metrics.entrySet()) {
            if (metric.getKey().name().equals("connection-creation-total")) {
                made += ((Number) metric.getValue().metricValue()).longValue();
            }
        }
        return made;
    }

    DiscontinuityException lost(String how) {
        return DiscontinuityException.lostTopic(this, how);
    }

    StoreIoException unreachable(KafkaException why) {
        return new StoreIoException(
                "cannot reach the topic " + name() + " at " + clients.address().bootstrap() + " (" + why.getMessage()
                        + "); nothing was written, and for a read " + Advice.LOCAL_READS + " gives this host's copy");
    }

    <T> T explaining(Supplier<T> work) {
        try {
            return work.get();
        } catch (DiscontinuityException e) {
            throw e.forUsers();
        } catch (KafkaException e) {
            throw unreachable(e);
        }
    }

    /** Waits for an answer, and asks again for a moment if the topic is not known. */
    <T> T onceKnown(Supplier<CompletableFuture<T>> question) {
        for (Patience patience = new Patience(NEWS_TRAVELS); ; ) {
            try {
                return await(question.get());
            } catch (UnknownTopicOrPartitionException e) {
                if (!patience.pause()) {
                    throw lost("it was deleted");
                }
            }
        }
    }

    /** An interrupt does not end the wait, and stays set. */
    static <T> T await(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof DiscontinuityException || e.getCause() instanceof KafkaException) {
                throw (RuntimeException) e.getCause();
            }
            throw new KafkaException(e.getCause());
        }
    }

    static <T> CompletableFuture<T> plain(@Nullable KafkaFuture<T> future) {
        return requireNonNull(future).toCompletionStage().toCompletableFuture();
    }

    private CompletableFuture<TopicDescription> askDescription() {
        return plain(admin.describeTopics(List.of(name())).topicNameValues().get(name()));
    }

    private CompletableFuture<Long> askOffset(OffsetSpec which) {
        return plain(admin.listOffsets(Map.of(partition, which)).partitionResult(partition))
                .thenApply(found -> found.offset());
    }

    /** Aborts the requests that any thread is waiting for. */
    void abandon() {
        Optional.ofNullable(probe).ifPresent(KafkaConsumer::wakeup);
        admin.close(Duration.ZERO);
    }

    @Override
    public void close() {
        boolean interrupted = Thread.interrupted();
        admin.close(Duration.ZERO);
        Optional.ofNullable(probe).ifPresent(Clients::closeAtOnce);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
