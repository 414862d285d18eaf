package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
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

    @ParameterizedTest
    @CsvSource({"merge,true", "merge,false", "put,true", "put,false", "same,true", "field,true", "delete,false"})
    void theTransactionThatAcksLeavesAValueThatNoWorkerSaw(String write, boolean ackLast) throws IOException {
        try (Store store = open("{'v':1,'jobs':{'x':{'a':1,'status':'pending'}}}")) {
            WorkQueue<JsonNode> queue = store.queue("jobs", JsonNode.class);
            queue.setReadyWhen("status=pending");
            Claimed<JsonNode> claimed = queue.claim().orElseThrow();
            JsonNode newWork = Stores.tree("{'a':2,'status':'pending'}");
            store.collection("jobs", JsonNode.class).put("x", newWork);
            store.transact(transaction -> {
                TransactionRecords<JsonNode> jobs = transaction.collection("jobs", JsonNode.class);
                transaction.collection("results", Integer.class).put("x", 1);
                if (!ackLast) {
                    transaction.ack(claimed.receipt());
                }
                switch (write) {
                    case "merge" -> jobs.merge("x", Map.of("status", "done"));
                    case "put" -> jobs.put("x", Stores.tree("{'a':1,'status':'done'}"));
                    case "same" -> jobs.put("x", claimed.value());
                    case "field" ->
                        transaction.collection("/jobs/x", String.class).put("status", "done");
                    default -> jobs.delete("x");
                }
                if (ackLast) {
                    transaction.ack(claimed.receipt());
                }
            });
            assertThat(queue.claim(9, Duration.ofHours(1), Duration.ZERO))
                    .extracting(Claimed::value)
                    .containsExactly(newWork);
            assertThat(store.collection("results", Integer.class).get("x")).contains(1);
            store.verify();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/jobs/x", "/jobs/x/steps"})
    void anUpdateOfAMissingFieldIsANote(String collection) throws IOException {
        assertThat(readyAfter(
                        store -> store.collection(collection, Integer.class).update("progress", 0, n -> n + 1)))
                .isZero();
    }

    @ParameterizedTest
    @CsvSource({"merge,0", "update,0", "put,1", "put and a note inside,1"})
    void aJobMakesNewWorkOnlyByAPut(String write, long ready) throws IOException {
        assertThat(readyAfter(store -> {
                    Job job = store.beginJob();
                    TransactionRecords<Task> jobs = job.collection("jobs", Task.class);
                    switch (write) {
                        case "merge" -> jobs.merge("x", Map.of("n", 2));
                        case "update" -> jobs.update("x", task -> new Task(2));
                        default -> jobs.put("x", new Task(2));
                    }
                    if (write.endsWith("inside")) {
                        job.collection("/jobs/x", Integer.class).increment("n", "", 1);
                    }
                    job.flush();
                }))
                .isEqualTo(ready);
    }

    /** Returns how many items are ready after a claim of the only one, a write, and the ack. */
    private long readyAfter(Consumer<Store> write) throws IOException {
        try (Store store = open("{'v':1,'jobs':{'x':{'n':1}}}")) {
            WorkQueue<JsonNode> queue = store.queue("jobs", JsonNode.class);
            String receipt = queue.claim().orElseThrow().receipt();
            write.accept(store);
            queue.ack(receipt);
            return queue.status().ready();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 100})
    void aWorkerOfTheWrongTypeIsRefusedAndCostsNoItemAnAttempt(int most) throws IOException {
        try (Store store = open("{'v':1,'jobs':{}}")) {
            WorkQueue<String> right = store.queue("jobs", String.class);
            right.enqueueAll(Collections.nCopies(20, "text"));
            WorkQueue<Task> wrong = store.queue("jobs", Task.class);
            for (int i = 0; i < 7; i++) {
                assertThatThrownBy(() -> wrong.claim(most, Duration.ofHours(1), Duration.ZERO))
                        .isInstanceOf(InvalidInputException.class)
                        .hasMessageContaining("Task");
            }
            assertThat(right.claim(100, Duration.ofHours(1), Duration.ZERO))
                    .extracting(Claimed::attempt)
                    .hasSize(20)
                    .containsOnly(1L);
        }
    }

    @Test
    void aRunOfBadItemsHoldsUpNoGoodOneAndTheDeadDoNotCountAgainstTheWorker() throws IOException {
        try (Store store = open("{'v':1,'jobs':{}}")) {
            store.queue("jobs", String.class).enqueueAll(Collections.nCopies(20, "text"));
            WorkQueue<Task> queue = store.queue("jobs", Task.class);
            queue.enqueue(new Task(1));
            queue.ack(queue.claim().orElseThrow().receipt());
            store.queue("jobs", String.class).enqueue("text");
            assertThat(queue.claim()).isEmpty();
            assertThat(queue.dead()).hasSize(21);
        }
    }

    @Test
    void theReasonForParkingKeepsNothingOfAFieldThatIsErased() throws IOException {
        try (Store store = open("{'v':1,'jobs':{'x':{'n':'secret@x'}}}")) {
            WorkQueue<Task> queue = store.queue("jobs", Task.class);
            assertThat(queue.claim()).isEmpty();
            assertThat(queue.dead().get(0).reason()).contains("secret@x");
            store.erase("/jobs/x", "n");
            assertThat(queue.dead().get(0).reason()).contains("decode").doesNotContain("secret@x");
        }
        assertThat(Stores.filesHolding(directory.resolve("db.json"), "secret@x"))
                .isEmpty();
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
