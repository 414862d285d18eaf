package dev.foldlog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.testing.ChildJvm;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What goes wrong in the middle of a commit must neither double a write nor leave a caller waiting. */
@Timeout(120)
class CommitFaultsTest {
    @TempDir
    Path directory;

    @Test
    void aDamagedCheckpointThatIsMetWhileAWriteIsFoldedLogsItOnce() throws IOException {
        Path file = directory.resolve("db.json");
        try (Store store = Store.open(file, Stores.QUIET.noSync())) {
            store.transact(tx -> IntStream.range(0, 3000)
                    .forEach(n -> tx.collection("", String.class).put("k" + n, "value " + n + "x".repeat(100))));
            store.compact();
        }
        Path checkpoint =
                Stores.filesUnder(Stores.directory(file).checkpoints()).get(0);
        Stores.flip(checkpoint, Files.readString(checkpoint, ISO_8859_1).indexOf("value 1500x"), 0);

        try (Store store = Store.open(file, Stores.QUIET.noPublish());
                ChildJvm holder = ChildJvm.start(LockHolder.class, file)) {
            holder.readLine();
            Records<String> texts = store.collection("", String.class);
            // The first waits for the lock, so that the next two share a turn. The put reads nothing until it is
            // folded.
            CompletableFuture<Long> first = texts.putAsync("first", "");
            LockSupport.parkNanos(300_000_000);
            CompletableFuture<Long> put = texts.putAsync("k1500", "new");
            CompletableFuture<BigDecimal> counted = texts.incrementAsync("z", "", 1);
            holder.send("go");
            CompletableFuture.allOf(first, put, counted).join();

            List<Change> changes = new ArrayList<>();
            store.history(HistoryQuery.all().from(first.join()).key("k1500"), changes::add);
            assertThat(changes).extracting(Change::seq).containsExactly(put.join());
        }
    }

    @Test
    void aCallbackMayWaitForALaterWriteOfItsOwnBatch() throws IOException {
        Path file = directory.resolve("db.json");
        try (Store store = Store.open(file);
                ChildJvm holder = ChildJvm.start(LockHolder.class, file)) {
            holder.readLine();
            Records<Integer> numbers = store.collection("", Integer.class);
            CompletableFuture<Long> ahead = numbers.putAsync("ahead", 0);
            LockSupport.parkNanos(300_000_000);
            CompletableFuture<Long> first = numbers.putAsync("first", 1);
            CompletableFuture<Long> second = numbers.putAsync("second", 2).thenApply(seq -> seq);
            CompletableFuture<Long> both = first.thenApply(seq -> second.join() - seq);
            holder.send("go");

            assertThat(both.join()).isEqualTo(1);
            assertThat(ahead).isCompleted();
        }
    }

    @Test
    void aListenerForWarningsThatThrowsStopsNoLaterWrite() throws IOException {
        Path file = Files.writeString(directory.resolve("db.json"), "{}");
        StoreOptions options = StoreOptions.defaults().othersLock().onWarning(warning -> {
            throw new IllegalStateException(warning);
        });
        AtomicBoolean refusing = new AtomicBoolean();
        Disk disk = new Disk() {
            @Override
            public void rename(Path from, Path to) throws IOException {
                if (to.equals(file) && refusing.getAndSet(false)) {
                    throw new IOException("refused");
                }
                super.rename(from, to);
            }
        };
        try (Store store = Store.open(file, options.noPublish().disk(disk))) {
            Records<Integer> numbers = store.collection("", Integer.class);
            refusing.set(true);
            assertThatThrownBy(() -> numbers.putAsync("a", 1).join()).hasMessageContaining("may or may not");

            numbers.put("b", 2);
            assertThat(Stores.read(file)).isEqualTo(Stores.tree("{'a':1,'b':2}"));
        }
    }
}
