package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class QueueTest {
    @TempDir
    Path directory;

    private Store open(String content) throws IOException {
        return Store.open(Files.write(directory.resolve("db.json"), Stores.json(content)), Stores.QUIET);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '@',
            quoteCharacter = '`',
            value = {
                "[{'id':7}]@8@\"id\":9",
                "[{'n':0}]@1@[{\"n\":0},{},{}]",
                "[{'id':'a'}]@\\w+-\\w+@\"id\":\"",
                "{}@\\w+-\\w+@:{}"
            })
    void aGeneratedKeyFitsItsNeighbours(String jobs, String key, String inFile) throws IOException {
        try (Store store = open("{'v':1,'jobs':" + jobs + "}")) {
            assertThat(store.queue("jobs", byte[].class).enqueue(Stores.json("{}")))
                    .matches(key);
            store.queue("jobs", byte[].class).enqueue(Stores.json("{}"));
            assertThat(Stores.export(store.snapshot())).contains(inFile);
        }
    }

    @Test
    void aReceiptFindsAQueueInsideAnItemWhoseIdLooksLikeAnIndex() throws IOException {
        try (Store store = open("{'users':[{'id':1,'jobs':{'a':{},'b':{},'c':{}}},{'id':0,'jobs':{'a':{}}}]}")) {
            WorkQueue<JsonNode> queue = store.queue("/users/0/jobs", JsonNode.class);
            List<Claimed<JsonNode>> items = queue.claim(3, Duration.ofMinutes(1), Duration.ZERO);
            queue.ack(items.get(0).receipt());
            queue.ackAndKeep(items.get(1).receipt(), Map.of("done", true));
            queue.extend(items.get(2).receipt(), Duration.ofMinutes(2));
            assertThat(store.status().queues()).extracting(QueueStatus::leased).containsExactly(1L);
            assertThat(Stores.tree(Stores.export(store.snapshot())))
                    .isEqualTo(Stores.tree(
                            "{'users':[{'id':1,'jobs':{'b':{'done':true},'c':{}}},{'id':0,'jobs':{'a':{}}}]}"));
        }
    }

    @Test
    void anItemIsClaimableWheneverItComesToMatchTheRule() throws IOException {
        try (Store store = open("{'tasks':[{'id':'a','status':'done'},{'id':'b','status':'pending'}]}")) {
            WorkQueue<JsonNode> queue = store.queue("tasks", JsonNode.class);
            queue.setReadyWhen("status=pending");
            queue.ackAndKeep(queue.claim().orElseThrow().receipt(), Map.of("status", "done"));
            assertThat(queue.claim()).isEmpty();
            store.collection("tasks", JsonNode.class).put("b", Stores.tree("{'status':'pending'}"));
            store.publish();
            Files.write(
                    directory.resolve("db.json"),
                    Stores.json(
                            "{'tasks':[{'id':'a','status':'pending'},{'id':'b','status':'pending'},{'id':'c','status':'pending'}]}"));
            store.publish();
            assertThat(queue.claim(9, Duration.ofMinutes(1), Duration.ZERO))
                    .extracting(Claimed::key)
                    .containsExactly("a", "b", "c");
        }
    }

    @Test
    void aLeaseSurvivesASortOfTheFile() throws Exception {
        try (Store store = open("{'jobs':[{'id':'b'},{'id':'a'}]}")) {
            WorkQueue<JsonNode> queue = store.queue("jobs", JsonNode.class);
            Claimed<JsonNode> claimed = queue.claim().orElseThrow();
            store.withLock(
                    "sort",
                    () -> Files.write(directory.resolve("db.json"), Stores.json("{'jobs':[{'id':'a'},{'id':'b'}]}")));
            assertThat(queue.claim(9, Duration.ofMinutes(1), Duration.ZERO))
                    .extracting(Claimed::key)
                    .containsExactly("a");
            queue.ack(claimed.receipt());
        }
    }

    @Test
    void aWaitingClaimGetsWhatComesOrFallsDue() throws IOException {
        try (Store store = open("{}")) {
            WorkQueue<Integer> queue = store.queue("jobs", Integer.class);
            CompletableFuture<List<Claimed<Integer>>> waiting =
                    CompletableFuture.supplyAsync(() -> queue.claim(1, Duration.ofMinutes(1), Duration.ofMinutes(1)));
            queue.enqueue("later", 1, Duration.ofMillis(200));
            assertThat(waiting.join()).extracting(Claimed::key).containsExactly("later");
            long head = store.snapshot().seq();
            assertThat(queue.claim(1, Duration.ofMinutes(1), Duration.ofMillis(50)))
                    .isEmpty();
            assertThat(store.snapshot().seq()).isEqualTo(head);
        }
    }

    @Test
    void aFollowerSeesEveryChangeInOrderAcrossRollsAndResumesAtItsCursor() throws Exception {
        Path file = directory.resolve("db.json");
        List<String> seen = new CopyOnWriteArrayList<>();
        for (int round = 1; round <= 2; round++) {
            int expected = 200 * round;
            try (Store store = Store.open(file)) {
                store.subscribe(
                        "indexer",
                        HistoryQuery.all().collection("items").keyPrefix("p0"),
                        change -> seen.add(change.key()));
                Racer.putWhileRolling(file, 200, "items");
                store.compact();
                Stores.await("all changes have come", () -> seen.size() >= expected);
            }
        }
        assertThat(seen)
                .isEqualTo(
                        IntStream.range(0, 400).mapToObj(i -> "p0-" + i % 200).toList());
    }
}
