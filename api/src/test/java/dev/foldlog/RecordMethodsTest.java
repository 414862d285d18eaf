package dev.foldlog;

import static dev.foldlog.Stores.json;
import static dev.foldlog.Stores.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.LockTimeoutException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/** The plain effect of the ways to read and write that the larger tests do not go through. */
class RecordMethodsTest {
    private static final TypeReference<List<Long>> LONGS = new TypeReference<>() {};
    private static final Duration HOUR = Duration.ofHours(1);

    record Person(String firstName) {}

    @TempDir
    Path directory;

    private Path file;
    private Store store;
    private Records<JsonNode> items;

    @BeforeEach
    void open() {
        file = directory.resolve("db.json");
        store = Store.open(file, Stores.QUIET);
        items = store.collection("items", JsonNode.class);
    }

    @AfterEach
    void close() {
        store.close();
    }

    @Test
    void conditionalWritesHappenOnlyIfTheirConditionHolds() {
        long version = items.putIfAbsent("a", tree("1"));
        assertThatThrownBy(() -> items.putIfAbsent("a", tree("2"))).isInstanceOf(ConflictException.class);
        assertThatThrownBy(() -> items.deleteIfVersion("a", version - 1)).isInstanceOf(ConflictException.class);
        assertThat(items.getVersioned("a")).hasValue(new Versioned<>("a", tree("1"), version));

        assertThat(items.deleteIfVersion("a", version)).isEqualTo(version + 1);
        assertThat(items.list()).isEmpty();
    }

    @Test
    void asyncWritesApplyInOrderAndGiveTheirSeqs() {
        long seq = items.put("gone", tree("1"));
        CompletableFuture<Long> merged = items.mergeAsync("a", json("{'x':1}"));
        CompletableFuture<Long> patched = items.patchAsync("a", json("[{'op':'move','from':'/x','path':'/y'}]"));
        CompletableFuture<Long> deleted = items.deleteAsync("gone");

        assertThat(List.of(merged.join(), patched.join(), deleted.join())).containsExactly(seq + 1, seq + 2, seq + 3);
        assertThat(items.list()).containsExactly(new Versioned<>("a", tree("{'y':1}"), seq + 2));
    }

    @Test
    void aBatchIsOneTransactionInTheOrderOfItsMapAndIsRefusedWhole() {
        Map<String, JsonNode> batch = new LinkedHashMap<>();
        batch.put("b", tree("1"));
        batch.put("a", tree("2"));
        long seq = items.putAll(batch);
        batch.put("c", tree("3"));
        CompletableFuture<Long> next = items.putAllAsync(batch);
        batch.put("d", tree("4"));
        batch.put("too long".repeat(1000), tree("5"));

        assertThatThrownBy(() -> items.putAll(batch)).hasMessageContaining("4 KiB");
        assertThat(next.join()).isEqualTo(seq + 1);
        assertThat(items.putAll(Map.of())).isEqualTo(seq + 1);
        assertThat(items.list()).map(Versioned::key).containsExactly("b", "a", "c");
        assertThat(items.list()).map(Versioned::version).containsOnly(seq + 1);
    }

    @Test
    void aGenericTypeKeepsItsArgumentsInEveryView() {
        store.collection("lists", LONGS).put("a", List.of(1L));
        store.transact(transaction ->
                transaction.collection("lists", LONGS).update("a", list -> List.of(list.get(0), 2L)));
        Job job = store.beginJob();
        job.collection("lists", LONGS).update("a", list -> List.of(list.get(0), list.get(1), 3L));
        job.flush();

        assertThat(store.snapshot().collection("lists", LONGS).get("a")).hasValue(List.of(1L, 2L, 3L));
    }

    @Test
    void aTransactionStartsPatchesEnqueuesAndAcksInOneSeq() {
        WorkQueue<JsonNode> jobs = store.queue("jobs", JsonNode.class);
        String key = jobs.enqueue(tree("{'n':1}"));
        String receipt = jobs.claim(1, HOUR, Duration.ZERO).get(0).receipt();
        long before = store.snapshot().seq();

        long seq = store.transact(transaction -> {
            TransactionRecords<Integer> counts = transaction.collection("counts", Integer.class);
            counts.update("a", 10, n -> n + 1);
            counts.update("a", 10, n -> n + 1);
            transaction.collection("items", JsonNode.class).put("p", tree("{}"));
            transaction.collection("items", JsonNode.class).patch("p", json("[{'op':'add','path':'/x','value':1}]"));
            transaction.collection("jobs", JsonNode.class).enqueue(tree("{'n':2}"));
            transaction.ackAndKeep(receipt, Map.of("done", true));
        });

        assertThat(seq).isEqualTo(before + 1);
        assertThat(store.collection("counts", Integer.class).get("a")).hasValue(12);
        assertThat(items.get("p")).hasValue(tree("{'x':1}"));
        assertThat(store.collection("jobs", JsonNode.class).get(key)).hasValue(tree("{'n':1,'done':true}"));
        assertThat(jobs.claim(9, HOUR, Duration.ZERO)).map(Claimed::value).containsExactly(tree("{'n':2}"));
    }

    @Test
    void itemsThatAreEnqueuedTogetherComeInOrderAndAreAckedAllOrNone() {
        WorkQueue<String> jobs = store.queue("jobs", String.class);
        List<String> keys = new ArrayList<>(jobs.enqueueAll(List.of("x", "y")));
        keys.add(jobs.enqueueAsync("z").join());
        List<Claimed<String>> claimed = jobs.claim(9, HOUR, Duration.ZERO);
        assertThat(claimed).map(Claimed::key).isEqualTo(keys);
        assertThat(claimed).map(Claimed::value).containsExactly("x", "y", "z");
        List<String> receipts = claimed.stream().map(Claimed::receipt).toList();
        jobs.ack(receipts.get(2));

        assertThatThrownBy(() -> jobs.ackAll(receipts)).isInstanceOf(ConflictException.class);
        assertThat(store.collection("jobs", String.class).size()).isEqualTo(2);
        jobs.ackAll(receipts.subList(0, 2));
        assertThat(store.collection("jobs", String.class).size()).isZero();
    }

    @Test
    void revertingSomeRecordsLeavesTheOthers() {
        items.put("a", tree("1"));
        long seq = items.put("b", tree("1"));
        items.put("a", tree("2"));
        items.put("b", tree("2"));
        store.collection("", Integer.class).put("outside", 1);

        assertThat(store.revert(seq, "items", "a")).isEqualTo(seq + 4);
        assertThat(items.list()).map(Versioned::value).containsExactly(tree("1"), tree("2"));
        store.revert(seq, "items");
        assertThat(items.list()).map(Versioned::value).containsExactly(tree("1"), tree("1"));
        assertThat(store.collection("", Integer.class).get("outside")).hasValue(1);
    }

    @Test
    void aSubscriptionGetsOneActorsChangesUntilItIsClosed() throws InterruptedException {
        BlockingQueue<Change> heard = new LinkedBlockingQueue<>();
        Records<JsonNode> asAnn = items.with(WriteOptions.none().actor("ann"));
        Subscription subscription = store.subscribe(HistoryQuery.all().actor("ann"), heard::add);
        items.put("other", tree("1"));
        long seq = asAnn.put("hers", tree("1"));

        Change change = heard.poll(1, TimeUnit.MINUTES);
        assertThat(change.key()).isEqualTo("hers");
        assertThat(change.user()).isEqualTo(System.getProperty("user.name"));
        subscription.close();
        asAnn.put("late", tree("1"));
        assertThat(subscription.ended()).isCompletedWithValue(seq);
        assertThat(heard).isEmpty();
    }

    @Test
    void otherWritersWaitForAnExclusiveJob() throws Exception {
        try (Store other =
                Store.open(file, Stores.QUIET.timeout(Duration.ofMillis(100)).noPublish())) {
            Records<Integer> records = other.collection("", Integer.class);
            Throwable refusal = store.withExclusiveLock("migration", () -> catchThrowable(() -> records.put("k", 1)));

            assertThat(refusal).isInstanceOf(LockTimeoutException.class).hasMessageContaining("migration");
            assertThat(records.contains("k")).isFalse();
        }
    }

    @Test
    void theMapperAndTheFormatDecideHowARecordIsSpelled() {
        Path state = directory.resolve("state");
        ObjectMapper snakes = JsonMapper.builder()
                .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .build();
        try (Store tdl = Store.open(state, Stores.QUIET.tdl().mapper(snakes))) {
            tdl.collection("INSTALLER", Person.class).put("p", new Person("Ann"));
        }
        assertThat(state).hasContent("INSTALLER -name p first_name Ann");
    }
}
