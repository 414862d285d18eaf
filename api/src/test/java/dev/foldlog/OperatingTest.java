package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.LockTimeoutException;
import dev.foldlog.error.NotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an operator's tool does through the API: opening with care, holding the lock, and making copies. */
class OperatingTest {
    @TempDir
    Path directory;

    @Test
    void aStoreThatMustExistIsNotCreated() {
        Maintenance.checkPlace(file());
        assertThatThrownBy(() -> Store.open(file(), Stores.QUIET.mustExist())).isInstanceOf(NotFoundException.class);
        assertThat(directory).isEmptyDirectory();
        assertThatThrownBy(() -> Maintenance.checkPlace(directory.resolve("none/db.json")))
                .isInstanceOf(NotFoundException.class);
    }

    @Test
    void anAdoptionIsCreditedToTheHandleOnRequest() throws IOException {
        Files.write(file(), Stores.json("{'a':1}"));
        List<Double> shares = new CopyOnWriteArrayList<>();
        StoreOptions options =
                Stores.QUIET.actor("ops").note("moving in").creditAdoption().onProgress(shares::add);
        try (Store store = Store.open(file(), options)) {
            assertThat(store.isNew()).isTrue();
            assertThat(store.timeline().newest(HistoryQuery.all(), 9))
                    .extracting(change -> change.actor() + ": " + change.note())
                    .containsExactly("ops: moving in");
        }
        assertThat(shares).contains(1.0);
        try (Store store = Store.open(file(), options)) {
            assertThat(store.isNew()).isFalse();
        }
    }

    @Test
    void declarationsCanBeWithdrawn() throws IOException {
        Store.open(file(), Stores.QUIET.othersLock().handEdits()).close();
        try (Store store = Store.open(file(), Stores.QUIET.othersLock(false).handEdits(false))) {
            byte[] stale = Files.readAllBytes(file());
            store.collection("", Integer.class).put("a", 1);
            store.collection("", Integer.class).put("b", 1);
            store.publish();
            Files.write(file(), stale);
            store.publish();
            assertThat(store.openConflicts("").stream())
                    .extracting(Conflict::key)
                    .containsExactly("a", "b");
            assertThat(store.openConflicts(null, "a").accept()).isEqualTo(1);
            assertThat(store.openConflicts(null).dismiss()).isEqualTo(1);
            assertThat(store.collection("", Integer.class).list())
                    .extracting(Versioned::key)
                    .containsExactly("b");
        }
    }

    @Test
    void aProgramThatIsStartedUnderTheLockIsPartOfTheJob() throws Exception {
        Files.write(file(), Stores.json("{'a':1,'b':2}"));
        try (Store store = Store.open(file(), Stores.QUIET)) {
            try (HeldLock lock = store.lock("tidy", false, HeldLock.STALE_AFTER, waiting -> {})) {
                assertThat(store.holdsLock()).isTrue();
                lock.creditTo("tidier", null);
                Process process =
                        lock.start(new ProcessBuilder("sh", "-c", "echo '{\"b\":2}' > \"$0\"", file().toString()));
                assertThat(process.waitFor()).isZero();
                assertThat(directory.resolve("db.json.lock")).content().contains("command=" + process.pid());
                lock.succeeded();
            }
            assertThat(store.holdsLock()).isFalse();
            assertThat(store.timeline().newest(HistoryQuery.all().actor("tidier"), 9))
                    .extracting(Change::key)
                    .containsExactly("a");
        }
    }

    @Test
    void anEditThatIsTakenInDuringTheJobIsCreditedToIt() throws Exception {
        try (Store store = Store.open(file(), Stores.QUIET);
                HeldLock lock = store.lock("tidy", false, HeldLock.STALE_AFTER, waiting -> {})) {
            lock.creditTo("tidier", null);
            Files.write(file(), Stores.json("{'a':1}"));
            store.collection("", Integer.class).put("b", 2);
            assertThat(store.timeline().newest(HistoryQuery.all().key("a"), 9))
                    .extracting(Change::actor)
                    .containsExactly("tidier");
        }
    }

    @Test
    void aClosedLockLeavesTheNextJobAlone() throws Exception {
        Files.write(file(), Stores.json("{'a':1}"));
        try (Store store = Store.open(file(), Stores.QUIET)) {
            HeldLock first = store.lock("first", false, HeldLock.STALE_AFTER, waiting -> {});
            first.succeeded();
            first.close();
            assertThatThrownBy(() -> first.start(new ProcessBuilder("true"))).isInstanceOf(IllegalStateException.class);
            store.withLock("second", () -> {
                Path away = Files.move(file(), directory.resolve("away"));
                first.close();
                assertThat(store.holdsLock()).isTrue();
                return Files.move(away, file());
            });
            assertThat(store.collection("", Integer.class).get("a")).contains(1);
        }
    }

    @Test
    void aForcedRestoreChangesNothingWhileAJobHasTheFile() throws Exception {
        Path backup = directory.resolve("backup");
        try (Store store = Store.open(file(), Stores.QUIET)) {
            store.backup(backup);
            store.collection("", Integer.class).put("a", 1);
            store.withLock(
                    "job",
                    () -> assertThatThrownBy(() -> Maintenance.restore(
                                    backup, file(), Stores.QUIET.timeout(Duration.ofMillis(200)), true))
                            .isInstanceOf(LockTimeoutException.class));
            assertThat(file()).content().contains("\"a\"");
            assertThat(store.collection("", Integer.class).put("b", 2)).isPositive();
        }
    }

    @Test
    void copiesReplaceOnlyWhatTheyAreAllowedTo() throws IOException {
        Path backup = Files.writeString(directory.resolve("backup"), "old");
        Path rebuilt = Files.writeString(directory.resolve("rebuilt.json"), "old");
        try (Store store = Store.open(file(), Stores.QUIET)) {
            long seq = store.collection("", Integer.class).put("a", 1);
            store.publish();
            assertThatThrownBy(() -> store.backup(store.file(), true)).hasMessageContaining("the store's own file");
            assertThat(store.backup(backup, true)).isEqualTo(store.anchor());
            store.rebuild(rebuilt, seq, true);
            assertThat(store.isBackup()).isFalse();
        }
        assertThat(rebuilt).hasSameBinaryContentAs(file());
        try (Store store = Store.openReadOnly(backup)) {
            assertThat(store.isBackup()).isTrue();
            assertThat(store.file()).isEqualTo(backup);
        }
    }

    private Path file() {
        return directory.resolve("db.json");
    }
}
