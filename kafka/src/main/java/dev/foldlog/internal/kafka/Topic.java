package dev.foldlog.internal.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.foldlog.error.DamagedException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.cluster.Cluster;
import dev.foldlog.internal.lock.Patience;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** One store's partition, and the clients that reach it. Whatever safety rests on is set here, over the user's file. */
final class Topic implements AutoCloseable {
    /** Room for a record at its limit, twice over. */
    static final int MOST_MESSAGE_BYTES = 40 << 20;

    private static final Map<String, String> KEEPS_HISTORY = Map.of(
            "retention.ms",
            "-1",
            "retention.bytes",
            "-1",
            "cleanup.policy",
            "delete",
            "unclean.leader.election.enable",
            "false");

    final TopicPartition partition;
    final Duration timeout;
    private final Cluster.Address address;
    private final Admin admin;

    Topic(Cluster.Address address, Duration timeout) {
        this.address = address;
        this.timeout =
                Collections.min(List.of(Collections.max(List.of(timeout, Duration.ofSeconds(1))), Duration.ofDays(1)));
        this.partition = new TopicPartition(address.topic(), 0);
        this.admin = client(Admin::create, Map.of("default.api.timeout.ms", this.timeout.toMillis() + ""));
    }

    KafkaProducer<byte[], byte[]> producer() {
        return client(
                settings -> new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer()),
                Map.of(
                        "acks",
                        "all",
                        "enable.idempotence",
                        "true",
                        "linger.ms",
                        "0",
                        "max.request.size",
                        MOST_MESSAGE_BYTES + "",
                        "buffer.memory",
                        2L * MOST_MESSAGE_BYTES + "",
                        "max.block.ms",
                        timeout.toMillis() + "",
                        "delivery.timeout.ms",
                        timeout.toMillis() + ""));
    }

    KafkaConsumer<byte[], byte[]> consumerFrom(long offset) {
        KafkaConsumer<byte[], byte[]> consumer = client(
                settings -> new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer()),
                Map.of(
                        "enable.auto.commit",
                        "false",
                        "auto.offset.reset",
                        "none",
                        "allow.auto.create.topics",
                        "false",
                        "fetch.max.wait.ms",
                        "200",
                        "max.partition.fetch.bytes",
                        (4 << 20) + ""));
        consumer.assign(List.of(partition));
        consumer.seek(partition, offset);
        return consumer;
    }

    ProducerRecord<byte[], byte[]> record(byte[] message) {
        return new ProducerRecord<>(partition.topic(), 0, null, message);
    }

    /** Creates the topic unless it is there, refuses one that could lose history, and returns its largest message. */
    int prepare() {
        int brokers = await(admin.describeCluster().nodes()).size();
        Map<String, String> settings = new HashMap<>(KEEPS_HISTORY);
        settings.putAll(
                Map.of("min.insync.replicas", brokers >= 3 ? "2" : "1", "max.message.bytes", MOST_MESSAGE_BYTES + ""));
        await(admin.createTopics(
                        List.of(new NewTopic(partition.topic(), 1, (short) Math.min(3, brokers)).configs(settings)))
                .all()
                .toCompletionStage()
                .exceptionally(failure -> {
                    if (!(failure instanceof TopicExistsException)) {
                        throw new CompletionException(failure);
                    }
                    return null;
                })
                .toCompletableFuture()
                .thenApply(created -> true));
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, partition.topic());
        Config actual = onceKnown(
                () -> admin.describeConfigs(List.of(resource)).values().get(resource));
        KEEPS_HISTORY.forEach((name, value) -> require(
                actual.get(name).value().equals(value),
                name + " is " + actual.get(name).value() + ", not " + value));
        List<TopicPartitionInfo> partitions = describe().partitions();
        require(partitions.size() == 1, "it has " + partitions.size() + " partitions, not 1");
        require(
                partitions.get(0).replicas().size() < 3
                        || Integer.parseInt(actual.get("min.insync.replicas").value()) >= 2,
                "min.insync.replicas is 1, so one broker alone may acknowledge");
        return Math.min(
                        MOST_MESSAGE_BYTES,
                        Integer.parseInt(actual.get("max.message.bytes").value()))
                - 1024;
    }

    String id() {
        return describe().topicId().toString();
    }

    /** Returns the offset after every message that has been acknowledged. */
    long end() {
        return onceKnown(() -> admin.listOffsets(Map.of(partition, OffsetSpec.latest()))
                        .partitionResult(partition))
                .offset();
    }

    DamagedException truncated(String how) {
        return new DamagedException("the topic " + partition.topic() + " has lost messages: " + how
                + "; move a current copy of the store onto a new topic");
    }

    StoreIoException unreachable(String why) {
        return new StoreIoException("cannot reach the topic " + partition.topic() + " at " + address.bootstrap() + " ("
                + why + "); nothing was written, and --local reads this host's copy");
    }

    /** An interrupt does not end the wait, and stays set. */
    <T> T await(KafkaFuture<T> future) {
        return await(future.toCompletionStage().toCompletableFuture());
    }

    <T> T await(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            throw unreachable(String.valueOf(requireNonNull(e.getCause()).getMessage()));
        }
    }

    private TopicDescription describe() {
        return onceKnown(() -> admin.describeTopics(List.of(partition.topic()))
                .topicNameValues()
                .get(partition.topic()));
    }

    /** Each broker hears of a new topic a moment after it is made. */
    private <T> T onceKnown(Supplier<@Nullable KafkaFuture<T>> question) {
        for (Patience patience = new Patience(Duration.ofSeconds(5)); ; ) {
            CompletableFuture<T> answer =
                    requireNonNull(question.get()).toCompletionStage().toCompletableFuture();
            if (!answer.handle((value, failure) -> failure instanceof UnknownTopicOrPartitionException)
                            .join()
                    || !patience.pause()) {
                return await(answer);
            }
        }
    }

    private void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new InvalidInputException("the topic " + partition.topic() + " could lose history: " + otherwise
                    + "; change that, or name a new topic");
        }
    }

    private <C> C client(Function<Properties, C> make, Map<String, String> fixed) {
        Properties settings = new Properties();
        settings.put("enable.metrics.push", "false");
        if (address.config() != null) {
            try (Reader file = Files.newBufferedReader(address.config())) {
                settings.load(file);
            } catch (IOException e) {
                throw new StoreIoException("read " + address.config(), e);
            }
        }
        settings.remove("group.id");
        settings.remove("transactional.id");
        settings.putAll(fixed);
        settings.put("bootstrap.servers", address.bootstrap());
        settings.put("request.timeout.ms", Math.min(timeout.toMillis(), 10_000) + "");
        try {
            return make.apply(settings);
        } catch (KafkaException e) {
            throw new InvalidInputException(
                    "Kafka's client refuses its settings: "
                            + requireNonNullElse(e.getCause(), e).getMessage(),
                    e);
        }
    }

    @Override
    public void close() {
        boolean interrupted = Thread.interrupted();
        admin.close(Duration.ZERO);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
