package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.LockTimeoutException;
import dev.foldlog.testing.ChildJvm;
import dev.foldlog.testing.Poller;
import dev.foldlog.testing.Programs;
import dev.foldlog.testing.Soak;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writers must exclude each other whatever else their processes do, and however they end. */
@Tag("soak")
class GuardTest {
    private static final List<String> OWN_NAMESPACE =
            List.of("unshare", "--pid", "--fork", "--kill-child", "--mount-proc");

    @TempDir
    Path directory;

    /** Counts, beside a thread that reads every file of the store, which drops any kernel lock that the process has. */
    public static void main(String[] arguments) throws Exception {
        Path file = Path.of(arguments[0]);
        try (Poller reader = new Poller(() -> {
            readEveryFile(file);
            Thread.sleep(4);
        })) {
            if (arguments.length == 1) {
                LockHolder.main(arguments);
                return;
            }
            try (Store store = Store.open(file, arguments[2].equals("sync") ? Stores.QUIET : Stores.QUIET.noSync())) {
                ChildJvm.awaitStart();
                for (int left = Integer.parseInt(arguments[1]); left > 0; left--) {
                    store.collection("", Integer.class).increment("n", "", 1);
                }
            }
        }
    }

    private static void readEveryFile(Path file) throws IOException {
        for (Path each : Stores.filesUnder(Stores.directory(file).path())) {
            try (InputStream in = Files.newInputStream(each)) {
                in.readNBytes(4096);
            } catch (NoSuchFileException expected) {
                // It was a lock file, or a temporary one.
            }
        }
    }

    @Test
    void writersThatAlsoReadEveryFileOfTheStoreLoseNothing() throws IOException {
        Path file = create();
        int writes = Soak.rounds(2000, 50_000);
        ChildJvm.race(3, i -> ChildJvm.start(GuardTest.class, file, writes, i == 0 ? "sync" : "no-sync"));

        assertThat(Stores.read(file).get("n").asInt()).isEqualTo(3 * writes);
        assertThat(Stores.verify(file).head()).isEqualTo(3L * writes + 1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aHolderThatReadsEveryFileIsDisplacedOnlyOnceItIsDead(boolean inAContainer) throws Exception {
        if (inAContainer) {
            Programs.requirePermitted(
                    Stream.concat(OWN_NAMESPACE.stream(), Stream.of("true")).toArray(String[]::new));
        }
        Path file = create();
        try (ChildJvm holder =
                ChildJvm.startUnder(inAContainer ? OWN_NAMESPACE : List.of(), List.of(), GuardTest.class, file)) {
            holder.readLine();
            assertThatThrownBy(() -> increment(file, Duration.ofSeconds(3))).isInstanceOf(LockTimeoutException.class);
        }

        assertThat(increment(file, Duration.ofSeconds(20))).isEqualTo(1);
    }

    @Test
    void aCopyThatWasMadeDuringATurnIsNotLocked() throws Exception {
        Path file = create();
        Path copy = directory.resolve("copy.json");
        try (ChildJvm holder = ChildJvm.start(LockHolder.class, file)) {
            holder.readLine();
            Stores.copyTree(
                    Stores.directory(file).path(), Stores.directory(copy).path());

            assertThat(increment(copy, Duration.ofSeconds(20))).isEqualTo(1);
        }
    }

    @Test
    void aTimeoutOfForEverIsJustVeryLong() throws Exception {
        Path file = create();
        try (ChildJvm holder = ChildJvm.start(LockHolder.class, file)) {
            holder.readLine();
            CompletableFuture<Integer> waiter =
                    CompletableFuture.supplyAsync(() -> increment(file, ChronoUnit.FOREVER.getDuration()));
            Thread.sleep(300);
            holder.send("go");

            assertThat(waiter.get(60, TimeUnit.SECONDS)).isEqualTo(1);
        }
    }

    private Path create() {
        Path file = directory.resolve("db.json");
        Store.open(file).close();
        return file;
    }

    private static int increment(Path file, Duration timeout) {
        try (Store store = Store.open(file, Stores.QUIET.timeout(timeout).noPublish())) {
            return store.collection("", Integer.class).increment("n", "", 1).intValue();
        }
    }
}
