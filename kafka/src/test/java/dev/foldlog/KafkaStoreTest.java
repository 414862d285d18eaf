package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.DamagedException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.testing.Brokers;
import dev.foldlog.testing.ChildJvm;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The store's contract, and what is particular to a cluster, against three real brokers. */
class KafkaStoreTest extends StoreContract {
    private static Brokers brokers;
    private static Admin admin;

    private final String topic = "store-" + UUID.randomUUID();

    @BeforeAll
    static void startBrokers(@TempDir Path data) throws Exception {
        brokers = new Brokers(data, 3);
        admin = Admin.create(Map.of("bootstrap.servers", brokers.bootstrap(), "default.api.timeout.ms", "120000"));
        awaitAllBrokers();
    }

    @AfterAll
    static void stopBrokers() {
        admin.close(Duration.ZERO);
        brokers.close();
    }

    @Override
    Store open(Path path, StoreOptions options) {
        return Store.open(path, options.kafka(brokers.bootstrap(), topic, null));
    }

    @Test
    void threeHostsLoseAndDoubleNothingWhileHostsAndTheLeaderAreKilled() throws Exception {
        List<Path> files = List.of(host("a"), host("b"), host("c"));
        files.forEach(each -> open(each, Stores.QUIET).close());
        Path ledger = directory.resolve("ledger");
        List<ChildJvm> hosts = new ArrayList<>(files.stream()
                .map(each ->
                        ChildJvm.start(KafkaHost.class, each, each.getParent().getFileName(), ledger))
                .toList());
        int leader = admin.describeTopics(List.of(topic))
                .allTopicNames()
                .get()
                .get(topic)
                .partitions()
                .get(0)
                .leader()
                .id();
        try {
            for (int kill = 0; kill < 4; kill++) {
                hosts.get(kill % 3).readLine();
                if (kill == 1) {
                    brokers.kill(leader);
                }
                hosts.get(kill % 3).close();
                hosts.set(kill % 3, ChildJvm.start(KafkaHost.class, files.get(kill % 3), "again" + kill, ledger));
            }
            hosts.forEach(ChildJvm::readLine);
        } finally {
            hosts.forEach(ChildJvm::close);
            brokers.restart(leader);
        }
        try (Store store = Store.open(files.get(0), Stores.QUIET)) {
            Stores.await("the queue is empty", () -> {
                store.queue("jobs", byte[].class)
                        .claim(100, Duration.ofSeconds(30), Duration.ZERO)
                        .forEach(job -> KafkaHost.finish(store, job));
                return store.collection("jobs", byte[].class).size() == 0;
            });
        }
        Set<String> anchors = new HashSet<>();
        for (Path each : files) {
            try (Store store = Store.open(each, Stores.QUIET)) {
                store.publish();
                anchors.add(store.verify().anchor());
            }
            assertThat(each).hasSameBinaryContentAs(files.get(0));
        }
        assertThat(anchors).hasSize(1);
        JsonNode state = Stores.read(files.get(0));
        assertThat(Files.readAllLines(ledger))
                .hasSizeGreaterThan(100)
                .allMatch(line -> state.get(line.split(" ", 2)[0].replace("jobs", "done"))
                                .path(line.split(" ", 2)[1])
                                .asInt(0)
                        == 1);
        assertThat(state.get("count").asInt()).isEqualTo(state.get("counted").size());
        System.out.println(Files.readAllLines(ledger).size() + " acknowledged writes on three hosts");
        awaitAllBrokers();
    }

    @Test
    void aStreamThatFillsSeveralMessagesAtOnceStaysInOrderWhileAnotherHostChangesTheLayout() throws Exception {
        try (Store streaming = open(host("a"), Stores.QUIET);
                Store other = open(host("b"), Stores.QUIET)) {
            Records<String> records = streaming.collection("stream", String.class);
            records.put("first", "");
            CompletableFuture<Void> disturbing = CompletableFuture.runAsync(() -> {
                for (int i = 0; i < 15; i++) {
                    other.collection("new" + i, Integer.class).put("k", i);
                }
            });
            List<CompletableFuture<Long>> writes = new ArrayList<>();
            for (int i = 0; i < 150; i++) {
                writes.add(records.putAsync("k" + i, "x".repeat(200_000)));
            }
            List<String> told = IntStream.range(0, writes.size())
                    .mapToObj(i -> "k" + i + "@" + writes.get(i).join())
                    .toList();
            disturbing.join();

            List<String> logged = new ArrayList<>();
            other.history(
                    HistoryQuery.all().collection("stream").keyPrefix("k"),
                    change -> logged.add(change.key() + "@" + change.seq()));
            assertThat(logged).isEqualTo(told);
            assertThat(other.verify().anchor()).isEqualTo(streaming.anchor());
        }
    }

    @Test
    void aLocalStoreMovesWithItsAnchorsAndHostsJoinFromTheTopicOrABackup() throws IOException {
        String anchor;
        try (Store before = Store.open(file, Stores.QUIET)) {
            before.collection("", String.class).put("local", "damage me");
            anchor = before.anchor();
            open(file, Stores.QUIET).close();
            assertThatThrownBy(() -> before.collection("", Integer.class).put("late", 1))
                    .hasMessageContaining("open it again");
        }
        try (Store first = Store.open(file);
                Store sameHost = Store.open(file);
                Store second = open(host("second"), Stores.QUIET)) {
            second.queue("jobs", Integer.class).enqueue("later", 1, Duration.ofMillis(1));
            assertThat(first.queue("jobs", Integer.class).claim(1, Duration.ofHours(1), Duration.ofSeconds(20)))
                    .hasSize(1);
            first.backup(directory.resolve("backup"));
            sameHost.collection("", String.class).put("tail", "damage this");
            Maintenance.restore(directory.resolve("backup"), host("third"));
            try (Store third = open(host("third"), Stores.QUIET)) {
                assertThat(third.verify(anchor).anchor()).isEqualTo(second.anchor());
            }
            assertThatThrownBy(() -> first.erase("", "local"))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining("cannot erase");
        }
        Stores.damage(file, "damage this");
        assertThat(Maintenance.repair(file, Stores.QUIET))
                .singleElement()
                .asString()
                .contains("fetched");
        assertThat(file).hasSameBinaryContentAs(host("third"));
        Store.open(host("stranger")).close();
        assertThatThrownBy(() -> open(host("stranger"), Stores.QUIET)).isInstanceOf(ConflictException.class);
    }

    @Test
    void hostsAgreeOnDatesAfterAWrongClockAndOnVersionsAfterASplit() throws IOException {
        Files.write(file, Stores.json("{'conf':{'a':1,'b':2}}"));
        Clock ahead = Clock.offset(Clock.systemUTC(), Duration.ofDays(365));
        try (Store wrong = open(file, Stores.QUIET.clock(ahead));
                Store right = open(host("second"), Stores.QUIET)) {
            wrong.collection("conf", Integer.class).put("a", 3);
            long seq = right.collection("conf", Integer.class).putIfVersion("b", 4, 1);
            assertThat(right.at(Instant.now()).seq()).isEqualTo(seq);
            assertThat(wrong.verify().anchor()).isEqualTo(right.anchor());
        }
    }

    @Test
    void anOutsideEditIsAProposalToo() throws IOException {
        try (Store first = open(file, Stores.QUIET);
                Store second = open(host("second"), Stores.QUIET)) {
            Files.write(file, Stores.json("{'edited':1}"));
            first.publish();
            assertThat(second.collection("", Integer.class).get("edited")).hasValue(1);
        }
    }

    @Test
    void withTheClusterDownAWriteFailsInTimeAndSaysThatItsOutcomeIsUnknown() throws Exception {
        open(file, Stores.QUIET).close();
        try (Store store = Store.open(file, Stores.QUIET.timeout(Duration.ofSeconds(3)))) {
            store.collection("", Integer.class).put("before", 1);
            brokers.signal("STOP");
            try (Store local = Store.openReadOnly(file, Stores.QUIET.localReads())) {
                CompletableFuture<BigDecimal> write = store.collection("", Integer.class)
                        .with(WriteOptions.none().requestId("once"))
                        .incrementAsync("n", "", 1);
                assertThat(write)
                        .failsWithin(Duration.ofSeconds(6))
                        .withThrowableThat()
                        .havingCause()
                        .isInstanceOfSatisfying(
                                StoreIoException.class,
                                e -> assertThat(e.outcomeUnknown()).isTrue());
                assertThat(local.collection("", Integer.class).get("before")).hasValue(1);
            } finally {
                brokers.signal("CONT");
            }
        }
        awaitAllBrokers();
        try (Store store = Store.open(file, Stores.QUIET)) {
            assertThat(store.collection("", Integer.class)
                            .with(WriteOptions.none().requestId("once"))
                            .increment("n", "", 1))
                    .isEqualTo("1");
            assertThat(store.collection("", Integer.class).get("n")).hasValue(1);
        }
    }

    @Test
    void aTopicThatCouldLoseOrHasLostHistoryIsRefused() throws Exception {
        admin.createTopics(List.of(new NewTopic("a-week", 1, (short) 1))).all().get();
        assertThatThrownBy(() -> Store.open(file, Stores.QUIET.kafka(brokers.bootstrap(), "a-week", null)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("retention.ms");
        open(host("behind"), Stores.QUIET).close();
        try (Store store = open(file, Stores.QUIET)) {
            store.collection("", Integer.class).put("a", 1);
            byte[] large = Stores.json("'" + "x".repeat(15 << 20) + "'");
            assertThatThrownBy(() -> store.transact(transaction -> List.of("x", "y", "z")
                            .forEach(key ->
                                    transaction.collection("", byte[].class).put(key, large))))
                    .hasMessageContaining("in one message");
        }
        admin.deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(-1)))
                .all()
                .get();
        try (Store behind = Store.openReadOnly(host("behind"))) {
            assertThatThrownBy(behind::snapshot)
                    .isInstanceOf(DamagedException.class)
                    .hasMessageContaining("has lost messages");
        }
    }

    private Path host(String name) throws IOException {
        return Files.createDirectories(directory.resolve(name)).resolve("db.json");
    }

    private static void awaitAllBrokers() throws Exception {
        Stores.await(
                "three brokers are up",
                () -> admin.describeCluster().nodes().get().size() == 3);
    }
}
