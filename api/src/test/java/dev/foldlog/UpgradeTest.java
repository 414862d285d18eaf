package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.FoldlogException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.maintenance.Upgrade;
import dev.foldlog.testing.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UpgradeTest {
    @TempDir
    Path temporary;

    private Path file;
    private StoreDirectory directory;

    @BeforeEach
    void createStore() throws IOException {
        file = Files.writeString(temporary.resolve("db.json"), "{\"n\":0}");
        directory = Stores.directory(file);
        Store.open(file).close();
    }

    @Test
    void theDirectoryIgnoresItselfFromTheStartAndAgainIfThatIsUndone() throws IOException {
        Path ignore = directory.path().resolve(".gitignore");
        String guard = Disk.identity(directory.guard());
        assertThat(ignore).hasContent("*");
        Files.delete(ignore);
        upgrade(file, Stores.QUIET);
        assertThat(ignore).hasContent("*");
        Files.writeString(ignore, "");
        upgrade(file, Stores.QUIET);
        assertThat(ignore).hasContent("*");
        assertThat(Disk.identity(directory.guard())).isEqualTo(guard);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aWriterFromBeforeTheUpgradeStopsAtItsNextWrite(boolean durable) throws IOException {
        StoreOptions options = Stores.QUIET.noPublish();
        try (Store old = Store.open(file, durable ? options : options.noSync())) {
            Records<Integer> records = old.collection("", Integer.class);
            records.put("n", 1);
            markAsFormatOne();
            upgrade(file, Stores.QUIET);
            assertThatThrownBy(() -> records.put("n", 2)).isInstanceOf(FoldlogException.class);
        }
        try (Store store = Store.open(file)) {
            assertThat(store.collection("", Integer.class).get("n")).contains(1);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"format", "guard"})
    void anUpgradeThatStopsMidwayIsFinishedByTheNext(String failing) throws IOException {
        markAsFormatOne();
        String guard = Disk.identity(directory.guard());
        Disk broken = new Disk() {
            @Override
            public void rename(Path from, Path to) throws IOException {
                if (to.endsWith(failing)) {
                    throw new IOException("the disk is gone");
                }
                super.rename(from, to);
            }
        };
        assertThatThrownBy(() -> upgrade(file, Stores.QUIET.disk(broken))).isInstanceOf(StoreIoException.class);
        upgrade(file, Stores.QUIET);
        assertThat(directory.format()).hasContent("foldlog 2");
        assertThat(Disk.identity(directory.guard())).isNotEqualTo(guard);
    }

    @Test
    void racingUpgradersDoNotStopEachOthersWrites() throws IOException {
        markAsFormatOne();
        ChildJvm.race(4, i -> ChildJvm.start(Upgrader.class, file));
        assertThat(Stores.read(file).get("n").asInt()).isEqualTo(400);
        assertThat(directory.format()).hasContent("foldlog 2");
    }

    private void markAsFormatOne() throws IOException {
        Files.writeString(directory.format(), "foldlog 1\n");
    }

    private static void upgrade(Path file, StoreOptions options) {
        Upgrade.run(Stores.directory(file), options.settings().log());
    }

    /** Upgrades, and then counts to 100. */
    public static final class Upgrader {
        private Upgrader() {}

        public static void main(String[] arguments) throws IOException {
            Path file = Path.of(arguments[0]);
            ChildJvm.awaitStart();
            upgrade(file, Stores.QUIET);
            try (Store store = Store.open(file)) {
                for (int i = 0; i < 100; i++) {
                    store.collection("", Integer.class).increment("n", "", 1);
                }
            }
        }
    }
}
