package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.ConflictException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Items keep their standing and their receipts when their records get other keys or positions. */
class QueueRelocationTest {
    /** By position, the keys would be 0 to 4, so each new key is the old key of another item. */
    private static final String ROWS = "[{'-k':1},{'-k':2},{'-k':3},{'-k':4},{'-k':0}]";

    @TempDir
    Path directory;

    /** Makes the first four items finished, dead, delayed and leased, and returns the receipt of the lease. */
    private static String spread(WorkQueue<JsonNode> queue) {
        queue.setAttempts(1);
        List<Claimed<JsonNode>> items = queue.claim(4, Duration.ofHours(1), Duration.ZERO);
        queue.ackAndKeep(items.get(0).receipt(), Map.of("-done", "yes"));
        queue.nack(items.get(1).receipt(), Duration.ZERO, "why");
        queue.setAttempts(3);
        queue.nack(items.get(2).receipt(), Duration.ofHours(2), "later");
        return items.get(3).receipt();
    }

    private static void assertSpread(Store store, String name, String receipt) {
        WorkQueue<JsonNode> queue = store.queue(name, JsonNode.class);
        QueueStatus status = queue.status();
        assertThat(List.of(status.ready(), status.leased(), status.delayed(), status.dead(), status.finished()))
                .containsOnly(1L);
        assertThat(status.attempts()).isEqualTo(3);
        assertThat(queue.dead())
                .extracting(dead -> dead.value().get("-k").asInt())
                .containsExactly(2);
        assertThat(queue.claim(9, Duration.ofHours(1), Duration.ZERO))
                .extracting(item -> item.value().get("-k").asInt())
                .containsExactly(0);
        queue.extend(receipt, Duration.ofHours(3));
        queue.ack(receipt);
        assertThat(store.collection(name, JsonNode.class).stream()
                        .map(item -> item.value().get("-k").asInt()))
                .containsExactly(1, 2, 3, 0);
        assertThatThrownBy(() -> queue.ack(receipt)).isInstanceOf(ConflictException.class);
    }

    private static void assertIntactButForTheGap(Path file) {
        assertThatThrownBy(() -> Stores.verify(file)).hasMessageContaining("all else is intact");
    }

    private String prepare(Path file, String content, String queue) throws IOException {
        try (Store store = Store.open(Files.write(file, Stores.json(content)), Stores.QUIET)) {
            return spread(store.queue(queue, JsonNode.class));
        }
    }

    @Test
    void aQueueSurvivesItsOwnNewKey() throws IOException {
        Path file = directory.resolve("db.json");
        String receipt = prepare(file, "{'jobs':" + ROWS + "}", "jobs");
        try (Store store = Store.open(file, Stores.QUIET.key("jobs", "-k"))) {
            assertSpread(store, "jobs", receipt);
        }
    }

    @Test
    void aQueueSurvivesANewKeyOfTheArrayAroundIt() throws IOException {
        Path file = directory.resolve("db.json");
        String receipt = prepare(file, "{'users':[{'name':'ann','jobs':" + ROWS + "}]}", "/users/0/jobs");
        try (Store store = Store.open(file, Stores.QUIET.key("users", "name"))) {
            assertThat(store.status().queues()).hasSize(1);
            assertSpread(store, "/users/ann/jobs", receipt);
        }
    }

    @ParameterizedTest
    @CsvSource({"JOB,-k", "HOST,-ip"})
    void aTdlQueueSurvivesANewKeyOfAnyTag(String tag, String attribute) throws IOException {
        Path file = directory.resolve("db.tdl");
        String receipt = prepare(file, "HOST -name a -ip b\nJOB -k 1\nJOB -k 2\nJOB -k 3\nJOB -k 4\nJOB -k 0\n", "JOB");
        try (Store store = Store.open(file, Stores.QUIET.key(tag, attribute))) {
            assertSpread(store, "JOB", receipt);
        }
    }

    @Test
    void aQueueSurvivesARevertOfItsNewKey() throws IOException {
        Path file = directory.resolve("db.json");
        String receipt = prepare(file, "{'jobs':" + ROWS + "}", "jobs");
        try (Store store = Store.open(file, Stores.QUIET.key("jobs", "-k"))) {
            store.revert(1);
            assertSpread(store, "jobs", receipt);
        }
    }

    @Test
    void aQueueSurvivesARevertToBeforeItsParentWasSplit() throws IOException {
        Path file = directory.resolve("db.json");
        String receipt = prepare(
                file,
                "{'v':1,'a':{'n':1,'jobs':{'p':{'-k':1},'q':{'-k':2},'r':{'-k':3},'s':{'-k':4},'t':{'-k':0}}}}",
                "/a/jobs");
        try (Store store = Store.open(file, Stores.QUIET)) {
            store.revert(1);
            assertSpread(store, "/a/jobs", receipt);
        }
    }

    @Test
    void aRepairThatEndsByOnlyMovingRecordsIsPublished() throws IOException {
        Path file = Files.write(directory.resolve("db.json"), Stores.json("{'v':1,'jobs':{}}"));
        try (Store store = Store.open(file, Stores.QUIET)) {
            Records<Integer> jobs = store.collection("jobs", Integer.class);
            jobs.put("a", 1);
            jobs.with(WriteOptions.none().note("to be damaged")).put("b", 2);
            jobs.put("c", 3);
            jobs.put("b", 4);
        }
        Stores.damage(file, "to be damaged");
        assertThat(Maintenance.repair(file, Stores.QUIET)).isNotEmpty();
        assertIntactButForTheGap(file);
        assertThat(Stores.read(file).get("jobs").propertyNames()).containsExactly("a", "b", "c");
    }

    @Test
    void aQueueSurvivesARepairThatRestoresItsFirstItem() throws IOException {
        Path file = directory.resolve("db.json");
        String receipt;
        try (Store store = Store.open(Files.write(file, Stores.json("{'jobs':[]}")), Stores.QUIET)) {
            WorkQueue<JsonNode> queue = store.queue("jobs", JsonNode.class);
            queue.with(WriteOptions.none().note("to be damaged")).enqueue(Stores.tree("{'id':'a','-k':1}"));
            for (int k : new int[] {2, 3, 4, 0}) {
                queue.enqueue(Stores.tree("{'id':'k" + k + "','-k':" + k + "}"));
            }
            receipt = spread(queue);
        }
        Stores.damage(file, "to be damaged");
        assertThat(Maintenance.repair(file, Stores.QUIET)).isNotEmpty();
        assertIntactButForTheGap(file);
        try (Store store = Store.open(file, Stores.QUIET)) {
            assertSpread(store, "jobs", receipt);
        }
    }
}
