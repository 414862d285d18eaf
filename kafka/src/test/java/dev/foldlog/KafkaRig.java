package dev.foldlog;

import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.testing.Brokers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Real brokers, and what their operator or an accident does to them. Each call returns once it has taken effect. */
final class KafkaRig implements AutoCloseable {
    private static @Nullable KafkaRig shared;

    final Brokers brokers;
    final Admin admin;

    KafkaRig(Brokers brokers, Map<String, String> login) throws Exception {
        this.brokers = brokers;
        Map<String, Object> settings = new HashMap<>(login);
        settings.put("bootstrap.servers", brokers.bootstrap());
        settings.put("default.api.timeout.ms", "120000");
        settings.put("reconnect.backoff.max.ms", "200");
        settings.put("retry.backoff.max.ms", "200");
        admin = Admin.create(settings);
        Stores.await(
                "a broker is up", () -> !admin.describeCluster().nodes().get().isEmpty());
    }

    /** Returns one broker for all test classes, since a start takes longer than most of their tests. */
    static synchronized KafkaRig shared() throws Exception {
        if (shared == null) {
            Path data = Files.createTempDirectory("foldlog-broker");
            KafkaRig rig = new KafkaRig(new Brokers(data, 1), Map.of());
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                rig.close();
                try {
                    Disk.deleteTree(data);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }));
            shared = rig;
        }
        return shared;
    }

    static String newName() {
        return "store-" + UUID.randomUUID();
    }

    /** Makes a topic that keeps its history, as an operator would. */
    void create(String topic, Map<String, String> moreSettings) throws Exception {
        Map<String, String> settings = new HashMap<>(moreSettings);
        settings.put("retention.ms", "-1");
        admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1).configs(settings)))
                .all()
                .get();
        awaitLeader(topic);
    }

    void delete(String topic) throws Exception {
        admin.deleteTopics(List.of(topic)).all().get();
        Stores.await("the topic is gone", () -> !exists(topic));
    }

    boolean exists(String topic) throws Exception {
        return admin.listTopics().names().get().contains(topic);
    }

    /** Kills the broker, cuts topics back to lengths from {@link Brokers#logBytes}, and starts it again. */
    void cutPower(Map<String, Long> syncedBytes) throws Exception {
        brokers.kill(0);
        for (Map.Entry<String, Long> topic : syncedBytes.entrySet()) {
            brokers.truncate(topic.getKey(), topic.getValue());
        }
        brokers.restart(0);
        for (String topic : syncedBytes.keySet()) {
            awaitLeader(topic);
        }
    }

    /** Runs a step while the broker answers nobody. */
    void whileStopped(String topic, Runnable step) throws Exception {
        brokers.signal("STOP");
        try {
            step.run();
        } finally {
            brokers.signal("CONT");
            awaitLeader(topic);
        }
    }

    private void awaitLeader(String topic) throws Exception {
        Stores.await(
                "the topic has a leader",
                () -> admin.listOffsets(Map.of(new TopicPartition(topic, 0), OffsetSpec.latest()))
                        .all()
                        .toCompletionStage()
                        .handle((offsets, failure) -> failure == null)
                        .toCompletableFuture()
                        .get());
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        brokers.close();
    }
}
