package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.log.archive.Pieces;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.testing.ChildJvm;
import dev.foldlog.testing.Corpus;
import dev.foldlog.testing.Poller;
import dev.foldlog.testing.Soak;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

class RaceTest {
    @TempDir
    Path directory;

    static IntStream runs() {
        return IntStream.range(0, Soak.rounds(1, 10));
    }

    @Tag("soak")
    @ParameterizedTest
    @MethodSource("runs")
    void tenProcessesCreateOneStoreAndKeepAllThreeHundredWrites(int run) throws Exception {
        Path file = directory.resolve("mail-queue-" + run + ".json");
        ObjectMapper plainJackson = new JsonMapper();
        try (Poller poller = new Poller(() -> {
            if (Files.exists(file)) {
                assertThat(plainJackson.readTree(Files.readAllBytes(file)).isObject())
                        .isTrue();
            }
        })) {
            ChildJvm.race(10, i -> ChildJvm.start(Racer.class, file, "put", "p" + i, 30));
        }
        assertThat(Stores.read(file)).hasSize(300);
        assertThat(Stores.verify(file).head()).isEqualTo(301);
        assertThat(Disk.list(Stores.directory(file).log()))
                .as("no writer saw a reason to recover")
                .hasSize(1);
        assertThat(Disk.list(directory))
                .containsExactly(file, Stores.directory(file).path());
        assertThat(Stores.directory(file).appendLock()).doesNotExist();
    }

    @Test
    void eightProcessesCountToFourThousandByConditionalWrites() throws Exception {
        Path file = directory.resolve("counter.json");
        ChildJvm.race(8, i -> ChildJvm.start(Racer.class, file, "count", "p" + i, 500));
        assertThat(Stores.read(file).get("counter").asInt()).isEqualTo(4000);
        assertThat(Stores.verify(file).head()).isEqualTo(4001);
    }

    @Test
    void transfersKeepTheirSumInEveryReadAndEveryFile() throws Exception {
        Path file = Files.write(
                directory.resolve("bank.json"), Stores.json("{'a0':100,'a1':100,'a2':100,'a3':100,'a4':100}"));
        try (Store reader = Store.open(file);
                Poller poller = new Poller(() -> {
                    assertThat(reader.collection("", Integer.class).stream()
                                    .mapToInt(Versioned::value)
                                    .sum())
                            .isEqualTo(500);
                    reader.publish();
                    assertThat(Stores.read(file)
                                    .valueStream()
                                    .mapToInt(JsonNode::asInt)
                                    .sum())
                            .isEqualTo(500);
                })) {
            ChildJvm.race(4, i -> ChildJvm.start(Racer.class, file, "transfer", "p" + i, 300));
            assertThat(poller.rounds()).isGreaterThan(10);
        }
        assertThat(Stores.verify(file).head()).isEqualTo(1201);
    }

    @Test
    void transactionsThatInsertOnlyBelowTenNeverMakeEleven() {
        Path file = directory.resolve("seats.json");
        ChildJvm.race(6, i -> ChildJvm.start(Racer.class, file, "fill", "p" + i, 100));
        try (Store store = Store.openReadOnly(file)) {
            long head = store.verify().head();
            assertThat(LongStream.rangeClosed(1, head)
                            .map(seq -> store.at(seq)
                                    .collection("seats", byte[].class)
                                    .size())
                            .max())
                    .hasValue(10);
        }
    }

    @Test
    void anIdleWriterWakesAfterOthersRolledSeveralSegments() throws Exception {
        Path file = directory.resolve("idle.json");
        try (Store idle = Store.open(file)) {
            idle.collection("", Integer.class).put("before", 1);
            Racer.putWhileRolling(file, 100, "");
            assertThat(Pieces.list(Stores.directory(file)).lastGeneration()).isGreaterThan(3);
            idle.collection("", Integer.class).put("after", 2);
            assertThat(idle.collection("", JsonNode.class).size()).isEqualTo(202);
        }
        assertThat(Stores.read(file)).hasSize(202);
        assertThat(Stores.verify(file).head()).isEqualTo(203);
    }

    @ParameterizedTest
    @CsvSource({
        "jsonserver-numeric-ids.db.json, posts",
        "jsonserver-string-ids.db.json, posts",
        "tasks-queue.prd.json, userStories",
        "package-lock.json, packages"
    })
    void aRealFileIsAdoptedWrittenByFourProcessesAndReadBackWhole(String name, String collection) throws Exception {
        Path file = Corpus.copy(Corpus.path("json-files/" + name), directory);
        JsonNode expected = Stores.read(file);
        ChildJvm.race(4, i -> ChildJvm.start(Racer.class, file, "put", "p" + i, 10, collection));

        JsonNode published = Stores.read(file);
        JsonNode records = published.get(collection);
        assertThat(records).hasSize(expected.get(collection).size() + 40);
        if (records instanceof ArrayNode array) {
            array.removeIf(item -> item.get("id").asString().matches("p\\d-\\d"));
        } else {
            ((ObjectNode) records)
                    .remove(records.propertyNames().stream()
                            .filter(key -> key.matches("p\\d-\\d"))
                            .toList());
        }
        assertThat(published.toString()).isEqualTo(expected.toString());
        assertThat(Stores.verify(file).head()).isEqualTo(41);
    }
}
