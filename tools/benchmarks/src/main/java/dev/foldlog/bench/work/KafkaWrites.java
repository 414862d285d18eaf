package dev.foldlog.bench.work;

import dev.foldlog.Store;
import dev.foldlog.StoreOptions;
import dev.foldlog.bench.engine.FoldlogEngine;
import dev.foldlog.bench.engine.Kind;
import dev.foldlog.bench.engine.Mails;
import dev.foldlog.testing.Brokers;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;

/** A lasting stream through one real broker, which runs on the same machine. */
public final class KafkaWrites {
    private static final int KEYS = 10_000;

    private KafkaWrites() {}

    public static List<Row> rows() {
        Row.Trial stream = Streams.trial(Kind.FOLDLOG, KEYS, Mails.USUAL_BYTES, Streams.Calls.BATCHES);
        return List.of(Row.of("kafka", "Lasting stream, 10,000 keys, through Kafka", "writes", throughKafka(stream))
                .against("our own local log", 0.9, stream)
                .inFreshProcesses());
    }

    private static Row.Trial throughKafka(Row.Trial stream) {
        return (directory, length) -> {
            try (Brokers brokers = new Brokers(Files.createDirectory(directory.resolve("kafka")), 1)) {
                StoreOptions options = StoreOptions.defaults().timeout(Duration.ofMinutes(2));
                Store.open(FoldlogEngine.file(directory), options.kafka(brokers.bootstrap(), "stream", null))
                        .close();
                return stream.run(directory, length);
            }
        };
    }
}
