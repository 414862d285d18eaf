package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Large commits overlap their fsyncs with the next commit, and keep every promise of a small one. */
class LargeCommitsTest {
    private static final int BATCH = 200;

    @TempDir
    Path directory;

    @Test
    void threadsThatClaimAndAckInBatchesGetEachItemOnce() throws Exception {
        Queue<Integer> finished = new ConcurrentLinkedQueue<>();
        try (Store store = Store.open(directory.resolve("db.json"), Stores.QUIET.segmentBytes(256 << 10))) {
            WorkQueue<Integer> queue = store.queue("jobs", Integer.class);
            AtomicInteger batches = new AtomicInteger();
            Runnable worker = () -> {
                for (int batch = batches.getAndIncrement(); batch < 40; batch = batches.getAndIncrement()) {
                    queue.enqueueAll(IntStream.range(batch * BATCH, (batch + 1) * BATCH)
                            .boxed()
                            .toList());
                    List<Claimed<Integer>> items = queue.claim(BATCH, Duration.ofMinutes(5), Duration.ZERO);
                    queue.ackAll(items.stream().map(Claimed::receipt).toList());
                    items.forEach(item -> finished.add(item.value()));
                }
            };
            Stream.generate(() -> CompletableFuture.runAsync(worker, task -> new Thread(task).start()))
                    .limit(4)
                    .toList()
                    .forEach(CompletableFuture::join);

            assertThat(finished.stream().sorted().toList())
                    .isEqualTo(IntStream.range(0, 40 * BATCH).boxed().toList());
            assertThat(store.collection("jobs", Integer.class).size()).isZero();
            assertThat(store.verify().head()).isEqualTo(store.snapshot().seq());
        }
    }

    @Test
    void whereOthersLockALargeWriteIsInTheFileBeforeItIsAnswered() throws Exception {
        Path file = directory.resolve("db.json");
        try (Store store = Store.open(file, Stores.QUIET.othersLock())) {
            Records<String> records = store.collection("", String.class);
            List<CompletableFuture<Long>> writes = IntStream.range(0, 8)
                    .mapToObj(i -> records.putAsync("k" + i, "x".repeat(600_000)))
                    .toList();

            for (int i = 0; i < writes.size(); i++) {
                writes.get(i).join();
                assertThat(Files.readString(file).contains("\"k" + i + "\"")).isTrue();
            }
        }
    }
}
