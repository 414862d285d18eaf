package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.foldlog.error.LockTimeoutException;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.compactor.backup.Restore;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.lock.Guard;
import dev.foldlog.internal.log.lock.Holds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ForcedRestoreTest {
    @TempDir
    Path directory;

    private Path file;
    private Path backup;

    @BeforeEach
    void backUpAndWriteOn() {
        file = directory.resolve("db.json");
        backup = directory.resolve("db.backup");
        try (Store store = Store.open(file)) {
            Pairs.write(store, "early", 1);
            store.backup(backup);
            Pairs.write(store, "late", 1);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"ARCHIVE", "CHECKPOINT", "FILE", "APPEND", "SYNC"})
    void nothingIsMovedWhileTheOldStoreIsAtWork(Guard.Part part) throws IOException {
        List<Path> before = Disk.list(directory);
        try (Holds holds = Holds.await(Stores.directory(file), Duration.ofSeconds(30), part)) {
            assertThatThrownBy(() -> restore(Stores.QUIET.timeout(Duration.ofMillis(50))))
                    .isInstanceOf(LockTimeoutException.class);
        }
        assertThat(Disk.list(directory)).isEqualTo(before);
        assertThat(Pairs.read(file)).contains("late");
    }

    @ParameterizedTest
    @ValueSource(strings = {"noise", "directory", "missing"})
    void theOldStoreNeedNotBeHealthy(String harm) throws IOException {
        StoreDirectory old = Stores.directory(file);
        for (Path part : List.of(old.guard(), old.control(), old.format(), old.log())) {
            Disk.deleteTree(part);
            if (harm.equals("noise")) {
                Files.writeString(part, "noise".repeat(1000));
            } else if (harm.equals("directory")) {
                Files.createDirectory(part);
            }
        }
        assertThat(Pairs.read(restore(Stores.QUIET).resolve("db.json"))).contains("late");
        assertThat(Pairs.read(file)).containsExactly("early");
    }

    @Test
    void aWriterThatFindsThePlaceEmptyStartsNoStoreOfItsOwn() throws IOException {
        AtomicReference<Throwable> refusal = new AtomicReference<>();
        restore(Stores.QUIET.disk(new Disk() {
            @Override
            public void rename(Path from, Path to) throws IOException {
                if (to.endsWith("db.json.foldlog") && from.endsWith("draft")) {
                    refusal.set(catchThrowable(() -> Store.open(file).close()));
                }
                super.rename(from, to);
            }
        }));
        assertThat(refusal.get()).hasMessageContaining("has not finished");
        assertThat(Pairs.read(file)).containsExactly("early");
        assertThat(Stores.directory(file).restoreMark()).doesNotExist();
    }

    @Test
    void aLogThatWillCatchUpHasForgottenNothing() {
        try (StoreReader source = StoreReader.open(backup, Stores.QUIET.settings())) {
            Restore.replace(source.log(), Stores.directory(file), draft -> {});
            assertThat(Stores.directory(file).path().resolve("forgotten")).doesNotExist();
            Restore.rewind(source.log(), Stores.directory(file), true);
            assertThat(Stores.directory(file).path().resolve("forgotten")).hasContent(Long.toString(source.head()));
        }
    }

    private Path restore(StoreOptions options) {
        return Maintenance.restore(backup, file, options, true).orElseThrow();
    }
}
