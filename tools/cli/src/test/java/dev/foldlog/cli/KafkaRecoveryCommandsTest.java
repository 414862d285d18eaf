package dev.foldlog.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.cli.command.ReadCommand;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.testing.Brokers;
import dev.foldlog.testing.ChildJvm;
import dev.foldlog.testing.Programs;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What an operator types and reads when a store on Kafka is in trouble, against a real broker. */
class KafkaRecoveryCommandsTest {
    private static Brokers broker;
    private static Admin admin;

    private final String topic = "store-" + UUID.randomUUID();
    private final String next = topic + "-next";

    @TempDir
    Path directory;

    @BeforeAll
    static void startBroker(@TempDir Path data) throws Exception {
        broker = new Brokers(data, 1);
        admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrap(), "default.api.timeout.ms", "120000"));
        admin.listTopics().names().get();
    }

    @AfterAll
    static void stopBroker() {
        admin.close(Duration.ZERO);
        broker.close();
    }

    @Test
    void repairBringsBackALostTailAndStatusAnswersWhileTheBrokerIsDown() throws Exception {
        Path loser = join(directory, topic);
        Path other = join(directory, topic);
        long syncedBytes = broker.logBytes(topic);
        Run.ok("put", loser, "a1", "1");
        broker.kill(0);
        try {
            assertStatusAnswersAtOnce(loser);
            broker.truncate(topic, syncedBytes);
        } finally {
            broker.restart(0);
        }
        Run.ok("put", other, "b1", "1", "--timeout", 120);

        Run.of("put", loser, "stale", "1").failed(6, "only this host has seq 2", "foldlog repair");
        Run.of("verify", loser).failed(6, "only this host has seq 2");
        assertThat(Run.ok("status", loser)).contains("foldlog repair");
        assertThat(Run.ok("repair", loser, "--dry-run")).isNotBlank();
        Run.of("get", loser, "a1").failed(6, "foldlog repair");
        assertThat(Run.ok("get", loser, "a1", "--local")).isEqualTo("1\n");
        Run.ok("repair", loser);

        assertThat(keysOf(loser, other)).containsExactly("b1", "a1");
    }

    @Test
    void aRestoredBackupSeedsANewTopicThatTheOldHostsJoin() throws Exception {
        Path old = join(directory, topic);
        Path restored = emptyPlace(directory);
        Run.ok("put", old, "saved", "1");
        Run.ok("backup", old, directory.resolve("backup"));
        Run.ok("put", old, "later", "1");
        admin.deleteTopics(List.of(topic)).all().get();
        Run.of("put", old, "stale", "1", "--timeout", 5).failed(6, "foldlog init", "--kafka");

        Run.ok("restore", directory.resolve("backup"), restored);
        Run.ok("init", restored, "--kafka", broker.bootstrap(), "--topic", next);
        Run.ok("put", restored, "new", "1");
        Run.ok("init", old, "--kafka", broker.bootstrap(), "--topic", next);

        assertThat(keysOf(old, restored)).containsExactly("saved", "new", "later");
    }

    @Test
    void aForcedInitMovesTheStoreAndTheOtherHostsAreToldWhere() throws Exception {
        Path mover = join(directory, topic);
        Path other = join(directory, topic);
        Run.ok("put", other, "b1", "1");

        Run.of("init", mover, "--kafka", broker.bootstrap(), "--topic", next).failed(2, "--force");
        Run.ok("init", mover, "--kafka", broker.bootstrap(), "--topic", next, "--force");
        Run.of("put", other, "stale", "1").failed(6, next);
        Run.ok("init", other, "--kafka", broker.bootstrap(), "--topic", next);
        Run.ok("put", other, "b2", "1");

        assertThat(keysOf(mover, other)).containsExactly("b1", "b2");
    }

    @Test
    void aHostGetsOffKafkaByLeavingAndNeverByARestore() throws Exception {
        Path leaver = join(directory, topic);
        Path other = join(directory, topic);
        Path backup = directory.resolve("backup");
        Run.ok("backup", leaver, backup);

        Run.of("restore", backup, leaver, "--force").failed(2, "--leave-kafka", "repair");
        Run.ok("put", leaver, "shared", "1");
        Run.ok("put", other, "b1", "1");
        Run.ok("init", leaver, "--leave-kafka");
        Run.ok("put", leaver, "alone", "1");

        assertThat(keysOf(leaver)).containsExactly("shared", "b1", "alone");
        assertThat(keysOf(other)).containsExactly("shared", "b1");
        assertThat(json(Run.ok("status", leaver, "--json")).hasNonNull("topic")).isFalse();
        Run.ok("restore", backup, leaver, "--force");
    }

    @Test
    void statusAndMetricsShowTheTopicTheLagAndTheLastContact() throws Exception {
        Path host = join(directory, topic);
        Path other = join(directory, topic);
        Run.ok("put", other, "b1", "1");
        Run.ok("put", other, "b2", "1");
        Instant start = Instant.now().minusSeconds(1);

        JsonNode status = json(Run.ok("status", host, "--json")).path("topic");
        assertThat(status.path("name").asString()).isEqualTo(topic);
        assertThat(status.path("bootstrap").asString()).isEqualTo(broker.bootstrap());
        assertThat(status.path("lag").asLong()).isEqualTo(2);
        assertThat(Instant.parse(status.path("lastContact").asString())).isAfter(start);
        assertThat(status.hasNonNull("problem")).isFalse();
        assertThat(Run.ok("status", host)).containsPattern("(?m)^topic .*" + topic);

        Run.ok("compact", host);
        try (ChildJvm server = Spawned.start("serve", host)) {
            URI page = URI.create(server.readLine());
            assertThat(metric(page, "foldlog_topic_up")).isEqualTo(1);
            assertThat(metric(page, "foldlog_topic_lag_messages")).isZero();
            assertThat(metric(page, "foldlog_topic_last_contact_seconds"))
                    .isBetween((double) start.getEpochSecond(), Instant.now().getEpochSecond() + 1.0);
            admin.deleteTopics(List.of(topic)).all().get();
            Run.of("get", other, "b1", "--timeout", 5).failed(6, "foldlog init");
            // The server finds out by itself, a moment later.
            for (int left = 300; left > 0 && metric(page, "foldlog_topic_up") != 0; left--) {
                Thread.sleep(100);
            }
            assertThat(metric(page, "foldlog_topic_up")).isZero();
        }
    }

    @Test
    void aStaleCopyOnOneHostIsHeldBackAndACheckoutThereReachesTheOthers() throws Exception {
        Programs.require("git");
        Path host = join(directory, topic);
        Path other = join(directory, topic);
        Run.ok("put", host, "committed", "1");
        git(host, "init");
        git(host, "add", "db.json");
        git(host, "-c", "user.name=Tester", "-c", "user.email=tester@example.org", "commit", "-m", "Save");
        String stale = Files.readString(host);
        Run.ok("put", other, "b1", "1");
        assertThat(keysOf(host, other)).containsExactly("committed", "b1");

        Files.writeString(host, stale.replace("{", "{\"edited\":1,"));

        assertThat(keysOf(host, other)).containsExactlyInAnyOrder("edited", "committed", "b1");
        assertThat(Run.ok("conflicts", other)).contains("\"b1\"");

        git(host, "checkout", "--", "db.json");

        assertThat(keysOf(host, other)).containsExactly("committed");
        assertThat(Run.ok("log", other, "--actor", "git")).contains("b1", "edited");
    }

    /** The broker takes connections and answers nothing, which is the slowest way for a cluster to be away. */
    @Nested
    class WithTheBrokerStopped {
        private static Path reader;
        private static Path leaver;

        @BeforeAll
        static void joinAndStop(@TempDir Path hosts) throws IOException {
            reader = join(hosts, "stopped");
            Run.ok("put", reader, "-c", "right", "a", "1");
            leaver = join(hosts, "stopped");
            broker.signal("STOP");
        }

        @AfterAll
        static void resume() {
            broker.signal("CONT");
        }

        @OnEachCommand(with = "--timeout", of = ReadCommand.class)
        void theTimeoutEndsAReadsWaitForTheCluster(String command, String option) throws Exception {
            long startNanos = System.nanoTime();

            Run run = new Errand(command, reader).run(option, 1);

            assertThat(Duration.ofNanos(System.nanoTime() - startNanos)).isLessThan(Duration.ofSeconds(8));
            if (command.equals("status")) {
                assertThat(run.exit()).as(run.err()).isZero();
            } else {
                run.failed(new StoreIoException("").exitCode(), "cannot reach", "--local");
            }
        }

        @Test
        void statusAnswersAtOnce() {
            assertStatusAnswersAtOnce(reader);
        }

        @Test
        void leavingMustBeForced() throws IOException {
            Run refused = Run.of("init", leaver, "--leave-kafka", "--timeout", 1);
            assertThat(refused.exit()).isNotZero();
            assertThat(refused.err()).contains("--force");
            assertThat(StoreDirectory.beside(leaver).isOnCluster()).isTrue();

            Run.ok("init", leaver, "--leave-kafka", "--force", "--timeout", 1);

            Run.ok("put", leaver, "alone", "1");
            assertThat(keysOf(leaver)).containsExactly("right", "alone");
        }
    }

    private static void assertStatusAnswersAtOnce(Path file) {
        long startNanos = System.nanoTime();
        JsonNode status = json(Run.ok("status", file, "--json")).path("topic");
        assertThat(Duration.ofNanos(System.nanoTime() - startNanos)).isLessThan(Duration.ofSeconds(5));
        assertThat(status.path("problem").asString()).isNotBlank();
        assertThat(Instant.parse(status.path("lastContact").asString())).isBefore(Instant.now());
    }

    private static Path emptyPlace(Path parent) throws IOException {
        return Files.createTempDirectory(parent, "host").resolve("db.json");
    }

    private static Path join(Path parent, String topic) throws IOException {
        Path file = emptyPlace(parent);
        Run.ok("init", file, "--kafka", broker.bootstrap(), "--topic", topic);
        return file;
    }

    /** Checks that the hosts come to one anchor and the same bytes, and returns their top-level keys. */
    private static List<String> keysOf(Path... files) throws IOException {
        for (Path file : files) {
            Run.ok("compact", file);
            assertThat(Run.ok("anchor", file)).isEqualTo(Run.ok("anchor", files[0]));
            assertThat(file).hasSameBinaryContentAs(files[0]);
        }
        return List.copyOf(json(Files.readString(files[0])).propertyNames());
    }

    private static JsonNode json(String text) {
        return JsonMapper.shared().readTree(text);
    }

    private static double metric(URI page, String name) throws Exception {
        String metrics = HttpClient.newBuilder()
                .proxy(HttpClient.Builder.NO_PROXY)
                .build()
                .send(
                        HttpRequest.newBuilder(page.resolve("/metrics?" + page.getQuery()))
                                .build(),
                        HttpResponse.BodyHandlers.ofString())
                .body();
        List<String> samples =
                metrics.lines().filter(line -> line.startsWith(name)).toList();
        assertThat(samples).as(metrics).hasSize(1);
        return Double.parseDouble(samples.get(0).substring(samples.get(0).lastIndexOf(' ')));
    }

    /** Runs git beside a file, with none of the user's or the machine's settings. */
    private static void git(Path file, String... arguments) throws IOException {
        List<Object> command = new ArrayList<>(List.of(
                "env",
                "-i",
                "PATH=" + System.getenv("PATH"),
                "GIT_CONFIG_GLOBAL=/dev/null",
                "GIT_CONFIG_NOSYSTEM=1",
                "git",
                "-C",
                file.resolveSibling(".")));
        command.addAll(List.of(arguments));
        Programs.output(command.toArray());
    }
}
