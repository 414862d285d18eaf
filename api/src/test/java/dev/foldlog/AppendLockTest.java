package dev.foldlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.LockTimeoutException;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.Machine;
import dev.foldlog.testing.ChildJvm;
import dev.foldlog.testing.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AppendLockTest {
    @TempDir
    Path directory;

    private Path file;
    private Path lock;

    @BeforeEach
    void createStore() {
        file = directory.resolve("db.json");
        lock = Stores.directory(file).appendLock();
        try (Store store = Store.open(file)) {
            store.collection("", Integer.class).put("first", 1);
        }
    }

    @Test
    void aHolderKilledInItsTurnNeedsNoManualStep() throws Exception {
        // A waiter that did not get the lock within its timeout would fail, so no clock is read here.
        try (Store store = Store.open(file, Stores.QUIET.timeout(Duration.ofSeconds(1)));
                ChildJvm holder = ChildJvm.start(LockHolder.class, file)) {
            holder.readLine();
            assertThat(Files.readString(lock)).startsWith(holder.pid() + "\nhost=");
            holder.kill();
            store.collection("", Integer.class).put("next", 2);
        }
        assertThat(Stores.read(file)).isEqualTo(Stores.tree("{'first':1,'next':2}"));
        assertThat(lock).doesNotExist();
    }

    @Test
    void aFrozenHolderIsNotDisplacedAndCarriesOnWhenThawed() throws Exception {
        try (ChildJvm holder = ChildJvm.start(LockHolder.class, file)) {
            holder.readLine();
            holder.signal("STOP");
            assertThatThrownBy(() -> write(Duration.ofMillis(300)))
                    .isInstanceOf(LockTimeoutException.class)
                    .hasMessageContainingAll("pid " + holder.pid(), "on " + Machine.hostName(), "since 20");
            assertThatThrownBy(() -> Maintenance.unlock(file))
                    .isInstanceOf(LockTimeoutException.class)
                    .hasMessageContaining("alive");
            holder.signal("CONT");
            holder.send("go");
            holder.finish();
        }
        write(Duration.ofSeconds(5));
        assertThat(Stores.read(file)).isEqualTo(Stores.tree("{'first':1,'holder':true,'next':2}"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "garbage", "PID\nstart=1\n", "PID\nhost=renamed\nspace=other\n"})
    void anEmptyLockARecycledPidOrAnotherHostNameHeals(String text) throws IOException {
        Files.writeString(
                lock, text.replace("PID", Long.toString(ProcessHandle.current().pid())));
        write(Duration.ofSeconds(5));
        assertThat(Stores.read(file)).hasSize(2);
    }

    @Test
    void aZombieHoldsNothing() throws Exception {
        Programs.requirePermitted("test", "-d", "/proc/self");
        // The shell becomes a sleep, which never collects its child.
        Process parent = new ProcessBuilder("sh", "-c", "sleep 0.2 & echo $!; exec sleep 60").start();
        try {
            String pid = parent.inputReader(UTF_8).readLine();
            Stores.await(
                    "the child is a zombie",
                    () -> Files.readString(Path.of("/proc", pid, "stat")).contains(") Z"));
            Files.writeString(lock, pid);
            Files.writeString(Stores.directory(file).jobLock(), pid);
            write(Duration.ofSeconds(5));
            assertThat(Stores.read(file)).hasSize(2);
        } finally {
            parent.destroyForcibly();
        }
    }

    @Test
    void twoWritersThatAreBothPidOneLoseNothing() throws IOException {
        List<String> unshare = List.of("unshare", "--pid", "--fork", "--kill-child", "--mount-proc");
        Programs.requirePermitted(
                Stream.concat(unshare.stream(), Stream.of("true")).toArray(String[]::new));
        ChildJvm.race(2, i -> ChildJvm.startUnder(unshare, List.of(), Racer.class, file, "count", "p" + i, 500));
        assertThat(Stores.read(file).get("counter").asInt()).isEqualTo(1000);
        try (Store store = Store.openReadOnly(file)) {
            store.history(
                    HistoryQuery.all().key("counter"),
                    change -> assertThat(change.pid()).isEqualTo(1));
            assertThat(store.verify().head()).isEqualTo(1002);
        }
    }

    @Test
    void twoStoresInOneJvmShareAPathEvenThroughALink() throws IOException {
        Path link = Files.createSymbolicLink(directory.resolve("link.json"), file);
        Stream.of(file, file, link)
                .map(path -> CompletableFuture.runAsync(
                        () -> {
                            try (Store store = Store.open(path)) {
                                IntStream.range(0, 200)
                                        .forEach(i -> store.collection("", Integer.class)
                                                .update("first", n -> n + 1));
                            }
                        },
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
        assertThat(Stores.read(link).get("first").asInt()).isEqualTo(601);
        assertThat(link).isSymbolicLink();
    }

    @Test
    void unlockWorksWithoutAHealthyLog() throws IOException {
        Disk.deleteTree(Stores.directory(file).log());
        Files.createFile(Stores.directory(file).jobLock());
        assertThat(Maintenance.unlock(file)).singleElement().asString().contains("db.json.lock");
        assertThat(Stores.directory(file).jobLock()).doesNotExist();
    }

    private void write(Duration timeout) {
        try (Store store = Store.open(file, Stores.QUIET.timeout(timeout))) {
            store.collection("", Integer.class).put("next", 2);
        }
    }

    /** Writes as fast as it can until it is sent a line, and then idles. */
    public static final class Hog {
        private Hog() {}

        public static void main(String[] arguments) throws IOException {
            try (Store store =
                    Store.open(Path.of(arguments[0]), Stores.QUIET.noSync().noPublish())) {
                Records<byte[]> records = store.collection("", byte[].class);
                CompletableFuture<Void> paused = CompletableFuture.runAsync(() -> {
                    try {
                        ChildJvm.awaitLine();
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                });
                for (long count = 0; !paused.isDone(); count++) {
                    records.put("hog", Stores.json("1"));
                    if (count == 50_000) {
                        System.out.println("busy");
                    }
                }
                System.out.println("idle");
                new CompletableFuture<Boolean>().join();
            }
        }
    }

    @Test
    void aWriterThatKeepsTheGuardBetweenTurnsGivesWayToOthersAndWhenItPauses() throws Exception {
        Path contended = directory.resolve("contended.json");
        try (Store store = Store.open(contended, Stores.QUIET.noPublish().timeout(Duration.ofSeconds(10)));
                ChildJvm hog = ChildJvm.start(Hog.class, contended)) {
            Records<Integer> numbers = store.collection("", Integer.class);
            assertThat(hog.readLine()).isEqualTo("busy");
            for (int i = 1; i <= 20; i++) {
                assertThat(numbers.increment("n", "", 1)).isEqualByComparingTo(BigDecimal.valueOf(i));
                Thread.sleep(10);
            }
            hog.send("pause");
            assertThat(hog.readLine()).isEqualTo("idle");
            numbers.increment("n", "", 1);
            assertThat(store.verify().head()).isGreaterThan(50_000);
        }
    }
}
