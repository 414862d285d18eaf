package dev.foldlog.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.testing.Brokers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two hosts of one store, on a real broker. */
class KafkaOptionsTest {
    private static Brokers broker;
    private static Path writer;
    private static Path reader;

    @BeforeAll
    static void joinTwoHosts(@TempDir Path data) throws IOException {
        broker = new Brokers(data, 1);
        writer = Files.writeString(
                Files.createDirectory(data.resolve("writer")).resolve("db.json"), "{\"right\":{\"a\":1}}");
        reader = Files.createDirectory(data.resolve("reader")).resolve("db.json");
        for (Path host : List.of(writer, reader)) {
            Run.ok("init", host, "--kafka", broker.bootstrap(), "--topic", "shared", "--timeout", "120");
        }
    }

    @AfterAll
    static void stopBroker() {
        broker.close();
    }

    @Test
    void hostsOfOneTopicShareAStoreAndAnotherTopicHoldsAnother(@TempDir Path directory) {
        Path other = directory.resolve("db.json");
        Run.ok("init", other, "--kafka", broker.bootstrap(), "--topic", "other");
        Run.ok("put", writer, "k", "42");
        assertThat(Run.ok("get", reader, "k")).isEqualTo("42\n");
        Run.of("get", other, "k").failed(3, "no record");
    }

    @Test
    void theClientsReadTheirConfigAtEachStartAndTheStoreKeepsOnlyItsPath(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("db.json");
        Path config = Files.writeString(directory.resolve("client.properties"), "client.id=private-name\n");
        Run.ok("init", file, "--kafka", broker.bootstrap(), "--topic", "configured", "--kafka-config", config);
        assertThat(StoreDirectory.beside(file).cluster())
                .content()
                .contains(config.toString())
                .doesNotContain("private-name");

        Files.writeString(config, "security.protocol=NONSENSE\n");
        Run.of("put", file, "k", "1").failed(2, "NONSENSE");
    }

    @OnEachCommand(with = "--local")
    void onlyALocalReadLeavesThisHostBehindTheTopic(String command, String option) throws Exception {
        Errand errand = new Errand(command, reader);
        String before = Run.ok("anchor", reader);
        Run.ok("increment", writer, "n", "");

        errand.ok(option);
        assertThat(Run.ok("anchor", reader, "--local")).isEqualTo(before);
        errand.ok();
        // Status shows the lag instead of catching up.
        assertThat(Run.ok("anchor", reader, "--local"))
                .isEqualTo(command.equals("status") ? before : Run.ok("anchor", writer, "--local"));
        assertThat(Run.ok("anchor", writer, "--local")).isNotEqualTo(before);
    }
}
