package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.NotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What holds of a store on every back end. */
abstract class StoreContract {
    record Mail(String id, String status) {}

    @TempDir
    Path directory;

    Path file;

    @BeforeEach
    void nameFile() {
        file = directory.resolve("mail.json");
    }

    abstract Store open(Path path, StoreOptions options);

    private Store open(Path path) {
        return open(path, StoreOptions.defaults());
    }

    @Test
    void anUpdateKeepsTheFieldsThatItsTypeDoesNotKnow() throws IOException {
        Files.write(file, Stores.json("{'items':[{'id':'m1','price':1.10,'status':'new'}]}"));
        try (Store store = open(file)) {
            assertThat(store.collection("items", Mail.class).update("m1", mail -> new Mail(mail.id, "read")).status)
                    .isEqualTo("read");
        }
        assertThat(file).hasBinaryContent(Stores.json("{'items':[{'id':'m1','price':1.10,'status':'read'}]}"));
    }

    @Test
    void updatesFromManyThreadsAllCount() {
        try (Store store = open(file)) {
            Records<Integer> counters = store.collection("", Integer.class);
            Stream.generate(() -> CompletableFuture.runAsync(
                            () -> IntStream.range(0, 50).forEach(i -> counters.update("n", 0, n -> n + 1)),
                            task -> new Thread(task).start()))
                    .limit(8)
                    .toList()
                    .forEach(CompletableFuture::join);
            assertThat(counters.get("n")).hasValue(400);
        }
    }

    @Test
    void asyncWritesKeepTheirOrder() {
        try (Store store = open(file)) {
            Records<Integer> numbers = store.collection("numbers", Integer.class);
            List<CompletableFuture<Long>> writes = IntStream.range(0, 100_000)
                    .mapToObj(i -> numbers.putAsync("k" + i, i))
                    .toList();
            assertThat(writes.stream().map(CompletableFuture::join).toList()).isSorted();
            assertThat(numbers.stream().map(Versioned::value).toList())
                    .hasSize(100_000)
                    .isSorted();
        }
    }

    @Test
    void anInterruptedCallerStillWritesAndHarmsNobody() throws IOException {
        Thread.currentThread().interrupt();
        try (Store store = open(file)) {
            store.collection("", Integer.class).put("a", 1);
            store.compact();
            assertThat(store.collection("", Integer.class).get("a")).hasValue(1);
            assertThat(Thread.interrupted()).isTrue();
            store.collection("", Integer.class).put("b", 2);
        } finally {
            Thread.interrupted();
        }
        assertThat(Stores.read(file)).hasSize(2);
    }

    @Test
    void aRequestIdIsRememberedForADayAcrossRestartsAndCompaction() {
        Instant start = Instant.parse("2027-01-01T23:59:00Z");
        List<Integer> sums = new ArrayList<>();
        for (int hours : new int[] {0, 1, 24, 49}) {
            try (Store store = open(
                    file,
                    StoreOptions.defaults().clock(Clock.fixed(start.plus(Duration.ofHours(hours)), ZoneOffset.UTC)))) {
                sums.add(store.collection("", Integer.class)
                        .with(WriteOptions.none().requestId("once"))
                        .increment("n", "", 1)
                        .intValue());
                store.compact();
            }
        }
        assertThat(sums).containsExactly(1, 1, 1, 2);
    }

    @Test
    void aTransactionThatThrowsLeavesNoTrace() {
        try (Store store = open(file)) {
            assertThatThrownBy(() -> store.transact(transaction -> {
                        transaction.collection("", Integer.class).put("a", 1);
                        transaction.collection("", Integer.class).update("missing", n -> n);
                    }))
                    .isInstanceOf(NotFoundException.class);
            assertThat(store.snapshot().seq()).isEqualTo(1);
        }
    }

    @Test
    void theFileFollowsWhileTheStoreStaysOpen() throws Exception {
        try (Store store = open(file)) {
            store.collection("", Integer.class).put("a", 1);
            Stores.await("the file shows the write", () -> Stores.read(file).has("a"));
        }
    }

    @Test
    void anArrayWithoutIdsGetsKeysThatNeverAppearInTheFile() throws IOException {
        Files.write(file, Stores.json("[{'n':1},{'n':1}]"));
        try (Store store = open(file)) {
            Records<byte[]> rows = store.collection("", byte[].class);
            assertThat(rows.list()).extracting(Versioned::key).containsExactly("0", "1");
            rows.delete("0");
            rows.put("mine", Stores.json("{'n':2}"));
        }
        assertThat(file).hasBinaryContent(Stores.json("[{'n':1},{'n':2}]"));
    }

    @Test
    void aCollectionAndItsParentRecordAreTheSameData() throws IOException {
        Files.write(file, Stores.json("{'posts':[{'id':1,'t':'a'}]}"));
        try (Store store = open(file)) {
            Records<JsonNode> top = store.collection("", JsonNode.class);
            store.collection("posts", JsonNode.class).put("2", Stores.tree("{'t':'b'}"));
            assertThat(top.get("posts")).hasValue(Stores.tree("[{'id':1,'t':'a'},{'id':2,'t':'b'}]"));
            assertThatThrownBy(() -> top.delete("posts")).hasMessageContaining("WriteOptions.force()");
            top.with(WriteOptions.none().force()).put("posts", Stores.tree("[{'id':2,'t':'c'}]"));
            assertThat(store.collection("posts", JsonNode.class).list())
                    .extracting(Versioned::key)
                    .containsExactly("2");
        }
    }

    @Test
    void aTransactionPastTheLimitIsRefusedWhileItIsMade() {
        byte[] value = Stores.json("'" + "x".repeat(15 << 20) + "'");
        try (Store store = open(file)) {
            assertThatThrownBy(() -> store.transact(transaction -> IntStream.range(0, 1000)
                            .forEach(i ->
                                    transaction.collection("", byte[].class).put("k" + i, value))))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining("256 MiB");
            assertThat(store.snapshot().seq()).isEqualTo(1);
        }
    }
}
