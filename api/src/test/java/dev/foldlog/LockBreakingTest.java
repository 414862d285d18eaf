package dev.foldlog;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.LogWriter;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.lock.JobLock;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.testing.ChildJvm;
import dev.foldlog.testing.Soak;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("soak")
class LockBreakingTest {
    private static final int WAITERS = 16;

    @TempDir
    Path directory;

    /** For each line, takes both locks once. A second holder would fail to create the witness. */
    public static void main(String[] arguments) throws IOException {
        StoreDirectory store = Stores.directory(Path.of(arguments[0]));
        LogOptions options = LogOptions.defaults(warning -> {});
        try (LogWriter log = new LogReader(store, options, () -> 0).openWriter()) {
            while (true) {
                ChildJvm.awaitStart();
                log.append(frame -> holdAlone(store.parent().resolve("appending")));
                log.rest();
                JobLock lock = null;
                for (Patience patience = new Patience(options.timeout()); lock == null && patience.pause(); ) {
                    lock = JobLock.tryAcquire(store, options, "waiter", JobLock.STALE_AFTER);
                }
                holdAlone(store.parent().resolve("working"));
                requireNonNull(lock).close();
            }
        }
    }

    private static void holdAlone(Path witness) {
        try {
            Files.createFile(witness);
            LockSupport.parkNanos(50_000);
            Files.delete(witness);
        } catch (IOException e) {
            throw new AssertionError("two holders at once", e);
        }
    }

    @Test
    void sixteenWaitersThatFindADeadHolderNeverHoldTwoAtATime() throws Exception {
        Path file = directory.resolve("db.json");
        Store.open(file).close();
        Process dead = new ProcessBuilder("true").start();
        dead.waitFor();
        List<ChildJvm> waiters = Stream.generate(() -> ChildJvm.start(LockBreakingTest.class, file))
                .limit(WAITERS)
                .toList();
        try {
            waiters.forEach(ChildJvm::readLine);
            for (int round = Soak.rounds(10, 1000); round > 0; round--) {
                for (Path lock : List.of(
                        Stores.directory(file).jobLock(), Stores.directory(file).appendLock())) {
                    Files.writeString(lock, dead.pid() + "\nstart=1\n");
                }
                waiters.forEach(waiter -> waiter.send("go"));
                assertThat(waiters).extracting(ChildJvm::readLine).containsOnly("ready");
            }
        } finally {
            waiters.forEach(ChildJvm::close);
        }
        assertThat(Stores.directory(file).jobLock()).doesNotExist();
    }
}
