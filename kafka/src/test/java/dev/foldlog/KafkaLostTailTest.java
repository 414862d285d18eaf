package dev.foldlog;

import static dev.foldlog.KafkaHosts.PATIENT;
import static dev.foldlog.KafkaHosts.assertAgree;
import static dev.foldlog.KafkaHosts.assertDamaged;
import static dev.foldlog.KafkaHosts.assertStopped;
import static dev.foldlog.KafkaHosts.catchUp;
import static dev.foldlog.KafkaHosts.localAnchor;
import static dev.foldlog.KafkaHosts.numbers;
import static dev.foldlog.KafkaHosts.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.error.DamagedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/**
 * A broker loses messages that it had acknowledged. A restart is slow, so all cases share one power cut: each method
 * does what comes before it on a topic of its own, and returns what comes after.
 */
class KafkaLostTailTest {
    private final Map<String, Long> syncedBytes = new HashMap<>();
    private final List<AutoCloseable> opened = new ArrayList<>();

    @TempDir
    Path directory;

    /** Gets two hosts, of which the second sees nothing of the tail unless the case has it catch up. */
    private interface Case {
        Executable beforeTheCut(Path loser, Path other) throws Exception;
    }

    @TestFactory
    List<DynamicTest> afterAPowerCut() throws Exception {
        List<DynamicTest> tests = List.of(
                prepare("an untouched tail returns with its seqs and anchors", this::untouched),
                prepare("an overwritten tail returns as new transactions", this::overwritten),
                prepare("a transaction with a changed record is held back whole", this::contested),
                prepare("a tail that two hosts have returns once", (loser, other) -> sharedTail(loser, other, false)),
                prepare(
                        "an overwritten tail that two hosts have returns once",
                        (loser, other) -> sharedTail(loser, other, true)),
                prepare("a lost increment adds to what others have added since", this::added),
                prepare("a request applies once, wherever it is repeated", this::repeated),
                prepare("an open handle stops, with its subscription and its waiting claim", this::openHandle),
                prepare("a paused host stops, and its write counts nowhere", this::paused),
                prepare("a host that lost nothing goes on with the same handle", this::unharmed));
        KafkaRig.shared().cutPower(syncedBytes);
        return tests;
    }

    @AfterEach
    void closeHandles() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    private Executable untouched(Path loser, Path other) {
        long last = put(loser, "a1", "a2");
        String anchor = localAnchor(loser);
        return () -> {
            assertStopped(loser, "only this host has seqs " + (last - 1) + " to " + last, "foldlog repair");
            assertThat(Maintenance.planRepair(loser)).isNotEmpty();
            assertThat(localAnchor(loser)).isEqualTo(anchor);

            assertThat(Maintenance.repair(loser, PATIENT)).isNotEmpty();

            try (Store store = Store.openReadOnly(other, PATIENT)) {
                assertThat(numbers(store).get("a2")).hasValue(1);
                store.verify(anchor);
            }
            assertThat(assertAgree(loser, other).propertyNames()).containsExactly("synced", "a1", "a2");
            assertThat(Maintenance.repair(loser, PATIENT)).isEmpty();
        };
    }

    private Executable overwritten(Path loser, Path other) {
        long seq;
        try (Store store = Store.open(loser, PATIENT)) {
            seq = numbers(store)
                    .with(WriteOptions.none().actor("ann").note("first try"))
                    .put("a1", 1);
        }
        return () -> {
            put(other, "b1", "b2", "b3");
            assertStopped(loser, "only this host has seq " + seq, "foldlog repair");

            Maintenance.repair(loser, PATIENT);
            put(loser, "after");

            assertThat(assertAgree(loser, other).propertyNames())
                    .containsExactly("synced", "b1", "b2", "b3", "a1", "after");
            assertThat(changes(other, "a1")).singleElement().satisfies(change -> {
                assertThat(change.actor()).isEqualTo("ann");
                assertThat(change.note()).contains("first try");
            });
        };
    }

    private Executable contested(Path loser, Path other) {
        try (Store store = Store.open(loser, PATIENT)) {
            store.transact(transaction -> {
                transaction.collection("", Integer.class).put("synced", 2);
                transaction.collection("", Integer.class).put("beside", 2);
            });
            numbers(store).put("apart", 2);
        }
        return () -> {
            try (Store store = Store.open(other, PATIENT)) {
                numbers(store).put("synced", 3);
            }

            Maintenance.repair(loser, PATIENT);

            assertThat(assertAgree(loser, other)).isEqualTo(Stores.tree("{'synced':3,'apart':2}"));
            try (Store store = Store.open(loser, PATIENT)) {
                assertThat(store.conflicts()).map(Conflict::key).containsExactlyInAnyOrder("synced", "beside");
                store.conflicts().forEach(store::accept);
                assertThat(store.conflicts()).isEmpty();
            }
            assertThat(assertAgree(loser, other)).isEqualTo(Stores.tree("{'synced':2,'apart':2,'beside':2}"));
        };
    }

    private Executable added(Path loser, Path other) {
        try (Store store = Store.open(loser, PATIENT)) {
            numbers(store).increment("n", "", 5);
        }
        return () -> {
            try (Store store = Store.open(other, PATIENT)) {
                numbers(store).increment("n", "", 5);
            }

            Maintenance.repair(loser, PATIENT);

            try (Store store = Store.openReadOnly(other, PATIENT)) {
                assertThat(numbers(store).get("n")).hasValue(10);
                assertThat(store.conflicts()).isEmpty();
            }
        };
    }

    private Executable sharedTail(Path loser, Path other, boolean overwritten) throws IOException {
        Path witness = Files.createTempDirectory(directory, "host").resolve("db.json");
        Stores.copyTree(
                Stores.directory(other).path(), Stores.directory(witness).path());
        Files.copy(other, witness);
        try (Store store = Store.open(loser, PATIENT)) {
            numbers(store).increment("n", "", 1);
            numbers(store).increment("n", "", 1);
        }
        catchUp(witness);
        return () -> {
            if (overwritten) {
                put(other, "b1");
            }

            Maintenance.repair(loser, PATIENT);
            Maintenance.repair(witness, PATIENT);

            assertAgree(loser, witness, other);
            assertThat(changes(other, "n"))
                    .map(change -> change.value().orElseThrow())
                    .containsExactly("1", "2");
            try (Store store = Store.openReadOnly(witness, PATIENT)) {
                assertThat(store.conflicts()).isEmpty();
            }
        };
    }

    private Executable repeated(Path loser, Path other) {
        WriteOptions repeatedEarly = WriteOptions.none().requestId("early");
        WriteOptions repeatedLate = WriteOptions.none().requestId("late");
        try (Store store = Store.open(loser, PATIENT)) {
            // The two tries write different keys, so that only the id tells that they are one request.
            store.transact(
                    repeatedEarly,
                    transaction -> transaction.collection("", Integer.class).put("first try", 1));
            numbers(store).with(repeatedLate).increment("n", "", 1);
        }
        return () -> {
            try (Store store = Store.open(other, PATIENT)) {
                store.transact(
                        repeatedEarly,
                        transaction -> transaction.collection("", Integer.class).put("second try", 1));

                Maintenance.repair(loser, PATIENT);

                assertThat(numbers(store).get("n")).hasValue(1);
                assertThat(numbers(store).with(repeatedLate).increment("n", "", 1))
                        .isEqualTo("1");
            }
            assertThat(assertAgree(loser, other)).isEqualTo(Stores.tree("{'synced':1,'second try':1,'n':1}"));
        };
    }

    private Executable openHandle(Path loser, Path other) {
        Store store = Store.open(loser, PATIENT);
        opened.add(store);
        long seq = numbers(store).put("a1", 1);
        String anchor = store.anchor();
        Subscription subscription = store.subscribe(HistoryQuery.all(), change -> {});
        CompletableFuture<List<Claimed<Integer>>> claim = CompletableFuture.supplyAsync(
                () -> store.queue("jobs", Integer.class).claim(1, Duration.ofMinutes(1), Duration.ofMinutes(10)),
                task -> new Thread(task).start());
        return () -> {
            for (CompletableFuture<?> waiting : List.of(subscription.ended(), claim)) {
                assertThat(waiting)
                        .failsWithin(Duration.ofSeconds(30))
                        .withThrowableThat()
                        .withCauseInstanceOf(DamagedException.class);
            }
            put(other, "b1", "b2");
            assertDamaged(store::snapshot, "only this host has seq " + seq, "foldlog repair");
            assertDamaged(() -> numbers(store).put("stale", 1), "only this host has seq " + seq);
            assertThat(localAnchor(loser)).isEqualTo(anchor);
            store.close();

            Maintenance.repair(loser, PATIENT);

            assertThat(assertAgree(loser, other).propertyNames()).containsExactly("synced", "b1", "b2", "a1");
        };
    }

    private Executable paused(Path loser, Path other) {
        long last = put(loser, "a1", "a2");
        String anchor = localAnchor(loser);
        KafkaPuppet puppet = new KafkaPuppet(loser);
        opened.add(puppet);
        puppet.pause();
        return () -> {
            put(other, "b1", "b2", "b3");

            assertThat(puppet.resumeAndPut("stale"))
                    .startsWith("6 ")
                    .contains("only this host has seqs " + (last - 1) + " to " + last);

            puppet.close();
            assertThat(localAnchor(loser)).isEqualTo(anchor);
            put(other, "b4");
            Maintenance.repair(loser, PATIENT);
            assertThat(assertAgree(loser, other).propertyNames())
                    .containsExactly("synced", "b1", "b2", "b3", "b4", "a1", "a2");
        };
    }

    private Executable unharmed(Path host, Path other) {
        Store store = Store.open(host, PATIENT);
        opened.add(store);
        Subscription subscription = store.subscribe(HistoryQuery.all(), change -> {});
        return () -> {
            put(other, "b1");
            numbers(store).put("a1", 1);
            assertThat(subscription.ended()).isNotDone();
            assertThat(assertAgree(host, other).propertyNames()).containsExactly("synced", "b1", "a1");
        };
    }

    private DynamicTest prepare(String promise, Case steps) throws Exception {
        KafkaHosts hosts = new KafkaHosts(KafkaRig.shared(), directory);
        Path loser = hosts.join();
        put(loser, "synced");
        Path other = hosts.join();
        syncedBytes.put(hosts.topic, hosts.rig.brokers.logBytes(hosts.topic));
        return DynamicTest.dynamicTest(promise, steps.beforeTheCut(loser, other));
    }

    private static List<Change> changes(Path file, String key) {
        List<Change> changes = new ArrayList<>();
        try (Store store = Store.openReadOnly(file, PATIENT)) {
            store.history(HistoryQuery.all().key(key), changes::add);
        }
        return changes;
    }
}
