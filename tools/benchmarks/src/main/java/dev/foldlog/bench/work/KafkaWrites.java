package dev.foldlog.bench.work;

import dev.foldlog.Store;
import dev.foldlog.StoreOptions;
import dev.foldlog.bench.engine.Engine;
import dev.foldlog.bench.engine.FoldlogEngine;
import dev.foldlog.bench.engine.Kind;
import dev.foldlog.bench.engine.Mails;
import dev.foldlog.testing.Brokers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** Streamed writes through one real broker, which runs on the same machine. */
public final class KafkaWrites {
    private static @Nullable Brokers brokers;

    private KafkaWrites() {}

    public static List<Row> rows() {
        return List.of(Row.of("kafka", "Streamed writes through Kafka", "writes", KafkaWrites::store)
                .against("bare producer", 1, KafkaWrites::producer));
    }

    private static Row.Sample store(Path directory, Duration length) throws Exception {
        String topic = directory.getFileName().toString();
        StoreOptions options = StoreOptions.defaults().timeout(Duration.ofMinutes(2));
        Store.open(FoldlogEngine.file(directory), options.kafka(bootstrap(directory), topic, null))
                .close();
        return Writes.streamed(Kind.FOLDLOG, Mails.USUAL_BYTES).run(directory, length);
    }

    private static Row.Sample producer(Path directory, Duration length) throws Exception {
        String topic = directory.getFileName().toString();
        Map<String, Object> settings =
                Map.of("bootstrap.servers", bootstrap(directory), "acks", "all", "batch.size", 512 << 10);
        Mails mails = new Mails();
        try (Admin admin = Admin.create(settings);
                KafkaProducer<String, byte[]> producer =
                        new KafkaProducer<>(settings, new StringSerializer(), new ByteArraySerializer())) {
            admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
            Future<RecordMetadata> last = producer.send(new ProducerRecord<>(topic, mails.get(0)));
            last.get();
            long start = System.nanoTime();
            long count = 0;
            for (; count % Engine.BATCH != 0 || System.nanoTime() - start < length.toNanos(); count++) {
                last = producer.send(new ProducerRecord<>(topic, Mails.key(0, count), mails.get(count)));
            }
            Row.check(last.get().offset(), count);
            return Row.Sample.since(start, count);
        }
    }

    /** The broker ends with this process. */
    private static synchronized String bootstrap(Path arena) throws Exception {
        if (brokers == null) {
            brokers = new Brokers(
                    Fixture.get(arena, "broker-" + ProcessHandle.current().pid(), empty -> {}), 1);
        }
        return brokers.bootstrap();
    }
}
