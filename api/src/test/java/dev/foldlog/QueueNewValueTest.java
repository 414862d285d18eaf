package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Which writes to a claimed item are new work, and what becomes of items that do not decode. */
class QueueNewValueTest {
    record Task(int n) {}

    @TempDir
    Path directory;

    private Store open(String content) throws IOException {
        return Store.open(Files.write(directory.resolve("db.json"), Stores.json(content)), Stores.QUIET);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '@',
            quoteCharacter = '`',
            value = {"{'n':2,'m':0}@1", "{ 'm': 0, 'n': 1 }@0"})
    void aHandEditIsNewWorkOnlyIfItChangesTheValue(String edited, long left) throws Exception {
        try (Store store = open("{'v':1,'jobs':{'x':{'n':1,'m':0}}}")) {
            WorkQueue<JsonNode> queue = store.queue("jobs", JsonNode.class);
            String receipt = queue.claim().orElseThrow().receipt();
            store.withLock(
                    "edit",
                    () -> Files.write(
                            directory.resolve("db.json"), Stores.json("{'v':1,'jobs':{'x':" + edited + "}}")));
            queue.ack(receipt);
            assertThat(queue.status().ready()).isEqualTo(left);
        }
    }

    @Test
    void notesAndAPutOfTheSameValueDoNotMakeAnItemRunAgain() throws IOException {
        try (Store store = open("{'v':1,'jobs':{'x':{'n':1}}}")) {
            WorkQueue<JsonNode> queue = store.queue("jobs", JsonNode.class);
            Records<JsonNode> jobs = store.collection("jobs", JsonNode.class);
            String receipt = queue.claim().orElseThrow().receipt();
            jobs.put("x", Stores.tree("{'n':1}"));
            jobs.increment("x", "/n", 1);
            jobs.patch("x", Stores.tree("[{'op':'add','path':'/steps','value':{}}]"));
            store.collection("/jobs/x/steps", Integer.class).increment("done", "", 1);
            store.collection("/jobs/x/steps", Integer.class).update("done", done -> done + 1);
            jobs.merge("x", Map.of("n", 7));
            queue.ack(receipt);
            assertThat(jobs.stream()).isEmpty();
        }
    }

    @Test
    void anItemThatDoesNotDecodeIsParkedAndTheOthersAreDelivered() throws IOException {
        try (Store store = open("{'v':1,'jobs':{'a':{'n':'x'},'b':{'n':2},'c':null,'d':{'n':4}}}")) {
            WorkQueue<Task> queue = store.queue("jobs", Task.class);
            assertThat(queue.claim(9, Duration.ofHours(1), Duration.ZERO))
                    .extracting(Claimed::key)
                    .containsExactly("b", "d");
            assertThat(queue.dead()).extracting(DeadItem::key).containsExactly("a", "c");
            assertThat(queue.dead()).allSatisfy(dead -> {
                assertThat(dead.value()).isNull();
                assertThat(dead.reason()).contains("Task");
            });
            store.collection("jobs", Task.class).put("a", new Task(1));
            assertThat(queue.redrive("a")).isEqualTo(1);
            assertThat(queue.claim().orElseThrow().value()).isEqualTo(new Task(1));
        }
    }

    @Test
    void aClaimGoesPastABadItemAndItsRepeatGetsTheSameReply() throws IOException {
        try (Store store = open("{'v':1,'jobs':{'a':{'n':'x'},'b':{'n':2},'c':{'n':3}}}")) {
            WorkQueue<Task> queue =
                    store.queue("jobs", Task.class).with(WriteOptions.none().requestId("once"));
            Claimed<Task> claimed = queue.claim().orElseThrow();
            assertThat(claimed.key()).isEqualTo("b");
            assertThat(queue.claim()).contains(claimed);
        }
    }
}
