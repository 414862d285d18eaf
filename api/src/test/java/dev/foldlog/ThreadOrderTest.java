package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ThreadOrderTest {
    @TempDir
    Path directory;

    private Store store;
    private Records<Integer> numbers;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @BeforeEach
    void open() {
        store = Store.open(directory.resolve("db.json"), Stores.QUIET);
        numbers = store.collection("numbers", Integer.class);
    }

    @AfterEach
    void close() {
        threads.shutdownNow();
        store.close();
    }

    @Test
    void whatAThreadDoesNextSeesItsAsynchronousPut() {
        List<Function<String, Integer>> reads = List.of(
                key -> numbers.update(key, n -> n),
                key -> numbers.getVersioned(key).orElseThrow().value(),
                key -> store.snapshot()
                        .collection("numbers", Integer.class)
                        .get(key)
                        .orElseThrow(),
                key -> store.beginJob()
                        .collection("numbers", Integer.class)
                        .get(key)
                        .orElseThrow(),
                key -> {
                    AtomicInteger seen = new AtomicInteger();
                    store.transact(all -> seen.set(
                            all.collection("numbers", Integer.class).get(key).orElseThrow()));
                    return seen.get();
                });
        for (int i = 0; i < 100; i++) {
            numbers.putAsync("k" + i, i).cancel(false);
            assertThat(reads.get(i % reads.size()).apply("k" + i)).isEqualTo(i);
        }
        CompletableFuture<String> key = store.queue("q", Integer.class).enqueueAsync(7);
        assertThat(store.queue("q", Integer.class).claim(1, Duration.ofHours(1), Duration.ofNanos(1)))
                .extracting(Claimed::key)
                .containsExactly(key.join());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void twoThousandUpdatesOfOneKeyAllSucceedAndRunAboutOnceEach(boolean withIds) {
        AtomicInteger runs = new AtomicInteger();
        List<Integer> sums = together(
                2000,
                i -> (withIds ? numbers.with(WriteOptions.none().requestId("r" + i)) : numbers).update("k", 0, n -> {
                    runs.incrementAndGet();
                    return n + 1;
                }));
        assertThat(sums).doesNotHaveDuplicates();
        assertThat(numbers.get("k")).hasValue(2000);
        assertThat(runs.get()).isBetween(2000, 2200);
    }

    @Test
    void contendedTransactionsAllSucceedAndRunAboutTwiceEach() {
        AtomicInteger runs = new AtomicInteger();
        together(
                300,
                i -> store.transact(all -> {
                    runs.incrementAndGet();
                    all.collection("numbers", Integer.class).update("k", 0, n -> n + 1);
                }));
        assertThat(numbers.get("k")).hasValue(300);
        assertThat(runs.get()).isLessThan(1200);
    }

    @Test
    void updatesThatBuildOnOneAnotherLoseNothingToOtherWriters() {
        try (Store other = Store.open(directory.resolve("db.json"), Stores.QUIET)) {
            Records<Integer> theirs = other.collection("numbers", Integer.class);
            List<Integer> sums = together(
                    600,
                    i -> i % 3 == 0
                            ? numbers.increment("k", "", 1).intValue()
                            : (i % 3 == 1 ? numbers : theirs).update("k", 0, n -> n + 1));
            assertThat(sums).doesNotHaveDuplicates();
            assertThat(numbers.get("k")).hasValue(600);
        }
    }

    @Test
    void functionsThatUpdateEachOthersKeysDoNotDeadlock() {
        Phaser bothInside = new Phaser(2);
        together(2, i -> {
            AtomicBoolean first = new AtomicBoolean(true);
            return numbers.update("k" + i, 0, n -> {
                if (first.getAndSet(false)) {
                    bothInside.arriveAndAwaitAdvance();
                    numbers.update("k" + (1 - i), 0, other -> other + 10);
                }
                return n + 1;
            });
        });
        assertThat(numbers.list()).extracting(Versioned::value).containsExactly(11, 11);
    }

    @Test
    void aFunctionMayWaitForAnotherThreadsUpdateOfItsKey() {
        assertThat(numbers.update("k", 0, n -> {
                    if (n == 0) {
                        CompletableFuture.runAsync(() -> numbers.update("k", 0, other -> other + 10), threads)
                                .join();
                    }
                    return n + 1;
                }))
                .isEqualTo(11);
    }

    @Test
    void aSecondWithKeepsWhatTheFirstSet() {
        WriteOptions first = WriteOptions.none().actor("ann").note("old");
        WriteOptions second = WriteOptions.none().note("new");
        numbers.with(first).with(second).put("k", 1);
        store.queue("numbers", Integer.class).with(first).with(second).enqueue("l", 2, Duration.ZERO);
        List<Change> changes = new ArrayList<>();
        store.history(HistoryQuery.all().collection("numbers"), changes::add);
        assertThat(changes)
                .hasSize(2)
                .allSatisfy(change ->
                        assertThat(change.toString()).contains("ann", "new").doesNotContain("old"));
    }

    private <R> List<R> together(int count, IntFunction<R> task) {
        CompletableFuture<Void> start = new CompletableFuture<>();
        List<CompletableFuture<R>> results = IntStream.range(0, count)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> {
                            start.join();
                            return task.apply(i);
                        },
                        threads))
                .toList();
        start.complete(null);
        return results.stream().map(CompletableFuture::join).toList();
    }
}
