package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.Flush;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.segment.SegmentId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code update} reads what is not yet on disk, and must never let its caller depend on that. */
class UpdateAheadTest {
    @TempDir
    Path directory;

    private final CompletableFuture<Boolean> syncing = new CompletableFuture<>();
    private final CompletableFuture<Boolean> syncSucceeds = new CompletableFuture<>();
    private final CompletableFuture<Integer> seen = new CompletableFuture<>();
    private volatile Runnable beforeLaterSync = () -> {};
    private Store slow;
    private Store other;
    private Records<Integer> numbers;
    private CompletableFuture<Long> heldUp;

    /** The record is 0, and a write of 1 is stuck in its fsync. If that fails, it takes the write with it. */
    @BeforeEach
    void holdUpAWrite() throws IOException {
        Path file = directory.resolve("db.json");
        other = Store.open(file, Stores.QUIET.noPublish());
        numbers = other.collection("", Integer.class);
        numbers.put("k", 0);
        Path log = StoreDirectory.beside(file).log();
        byte[] synced = Files.readAllBytes(SegmentId.listLive(log).get(0).file(log));
        slow = Store.open(file, Stores.QUIET.noPublish().disk(new Disk() {
            @Override
            public void sync(Path path, Flush flush) throws IOException {
                if (syncing.complete(true) && !syncSucceeds.join()) {
                    Files.write(path, synced, StandardOpenOption.WRITE);
                    throw new IOException("Input/output error");
                }
                beforeLaterSync.run();
                super.sync(path, flush);
            }
        }));
        heldUp = slow.collection("", Integer.class).putAsync("k", 1);
        syncing.join();
    }

    @AfterEach
    void close() {
        syncSucceeds.complete(true);
        slow.close();
        other.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRefusalReachesTheCallerOnlyIfWhatItRestsOnReachesTheDisk(boolean succeeds) throws Exception {
        CompletableFuture<Integer> update = update(value -> {
            seen.complete(value);
            if (value == 1) {
                throw new StackOverflowError();
            }
            return value + 10;
        });
        assertThat(seen.get(10, TimeUnit.SECONDS)).isEqualTo(1);
        assertThatThrownBy(() -> update.get(200, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
        syncSucceeds.complete(succeeds);
        if (succeeds) {
            assertThatThrownBy(update::join).hasCauseInstanceOf(StackOverflowError.class);
        } else {
            assertThat(update.join()).isEqualTo(10);
        }
    }

    @Test
    void aValueThatWasLostIsNotMistakenForTheOneThatGotItsSeq() throws Exception {
        CompletableFuture<Boolean> replaced = new CompletableFuture<>();
        CompletableFuture<Integer> update = update(value -> {
            seen.complete(value);
            replaced.join();
            return value + 10;
        });
        assertThat(seen.get(10, TimeUnit.SECONDS)).isEqualTo(1);
        syncSucceeds.complete(false);
        assertThatThrownBy(heldUp::join).hasCauseInstanceOf(StoreIoException.class);
        assertThat(numbers.put("k", 100)).isEqualTo(3);
        replaced.complete(true);
        assertThat(update.join()).isEqualTo(110);
    }

    @Test
    void aTailThatIsBeingTakenBackIsNoDamage() throws Exception {
        syncSucceeds.complete(false);
        assertThatThrownBy(heldUp::join).hasCauseInstanceOf(StoreIoException.class);
        CompletableFuture<Boolean> recovering = new CompletableFuture<>();
        beforeLaterSync = () -> {
            recovering.complete(true);
            seen.orTimeout(10, TimeUnit.SECONDS).join();
        };
        CompletableFuture<Long> next = slow.collection("", Integer.class).putAsync("next", 1);
        recovering.join();
        assertThat(numbers.update("k", value -> {
                    seen.complete(value);
                    return value + 10;
                }))
                .isEqualTo(10);
        assertThat(next.join()).isEqualTo(3);
    }

    private CompletableFuture<Integer> update(UnaryOperator<Integer> change) {
        return CompletableFuture.supplyAsync(() -> numbers.update("k", change), task -> new Thread(task).start());
    }
}
