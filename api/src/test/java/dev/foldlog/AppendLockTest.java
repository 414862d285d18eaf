package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.testing.ChildJvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
}
