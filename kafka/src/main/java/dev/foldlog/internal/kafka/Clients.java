package dev.foldlog.internal.kafka;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNullElse;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.api.settings.TopicAddress;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Creates Kafka's clients. The settings that safety depends on are fixed here, and override the user's properties file.
 */
record Clients(TopicAddress address, Duration timeout) {
    Admin admin() {
        return make(Admin::create, Map.of("default.api.timeout.ms", timeout.toMillis()));
    }

    KafkaProducer<byte[], byte[]> producer() {
        return make(
                settings -> new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer()),
                Map.ofEntries(
                        entry("acks", "all"),
                        entry("enable.idempotence", true),
                        entry("linger.ms", 0),
                        entry("max.request.size", TopicRules.MOST_MESSAGE_BYTES),
                        entry("buffer.memory", 2L * TopicRules.MOST_MESSAGE_BYTES),
                        entry("max.block.ms", timeout.toMillis()),
                        entry("delivery.timeout.ms", timeout.toMillis())));
    }

    /**
     * Returns a consumer of the partition. A fetch always brings at least one batch, and further batches up to
     * {@code fetchBytes}.
     */
    KafkaConsumer<byte[], byte[]> consumer(TopicPartition partition, int fetchBytes) {
        KafkaConsumer<byte[], byte[]> consumer = make(
                settings -> new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer()),
                Map.ofEntries(
                        entry("enable.auto.commit", false),
                        entry("auto.offset.reset", "none"),
                        entry("allow.auto.create.topics", false),
                        // Otherwise another producer's open transaction would hold every host up.
                        entry("isolation.level", "read_uncommitted"),
                        entry("default.api.timeout.ms", timeout.toMillis()),
                        entry("fetch.max.wait.ms", 200),
                        entry("max.partition.fetch.bytes", fetchBytes)));
        consumer.assign(List.of(partition));
        return consumer;
    }

    /** Closes a consumer without waiting for the brokers, which may be down. It has no offsets to commit. */
    static void closeAtOnce(KafkaConsumer<byte[], byte[]> consumer) {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    private <C> C make(Function<Properties, C> constructor, Map<String, Object> fixed) {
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
        fixed.forEach((name, value) -> settings.put(name, value.toString()));
        settings.put("bootstrap.servers", address.bootstrap());
        settings.put("request.timeout.ms", Math.min(timeout.toMillis(), 10_000) + "");
        try {
            return constructor.apply(settings);
        } catch (KafkaException e) {
            throw new InvalidInputException(
                    "Kafka's client refuses its settings: "
                            + requireNonNullElse(e.getCause(), e).getMessage(),
                    e);
        }
    }
}
