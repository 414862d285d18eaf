package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.testing.ChildJvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChroniclePropertiesTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-Dnet.openhft.queue.builder.defaultEpoch=-3600000",
                "-Dnet.openhft.queue.builder.defaultEpoch=172800000",
                "-Dnet.openhft.queue.builder.defaultRollCycle=net.openhft.chronicle.queue.RollCycles:FAST_HOURLY"
                        + " -DSingleChronicleQueueBuilder.blocksize=65536 -DmappedFile.defaultSyncMode=SYNC -Dqueue.check.index=true"
                        + " -Dwire.usePadding=false -Dwire.testAsYaml=true -Dbytes.guarded=true -Dchronicle.queue.checkInterrupts=true"
            })
    void anApplicationsSettingsForChronicleDoNotChangeTheLog(String properties) throws IOException {
        Path file = directory.resolve("db.json");
        try (Store store = Store.open(file, Stores.QUIET)) {
            Pairs.write(store, "before", 1);
        }
        try (ChildJvm child = ChildJvm.startUnder(List.of(), List.of(properties.split(" ", -1)), Writing.class, file)) {
            child.finish();
        }
        try (Store store = Store.open(file)) {
            Pairs.write(store, "after", 1);
            store.verify();
        }
        assertThat(Pairs.read(file)).hasSize(10);
        assertThat(Stores.kept(file, "torn")).isEmpty();
    }

    /** Appends to a segment that another process made, and to some of its own. */
    static final class Writing {
        private Writing() {}

        public static void main(String[] arguments) {
            try (Store store =
                    Store.open(Path.of(arguments[0]), StoreOptions.defaults().segmentBytes(200 << 10))) {
                for (int i = 0; i < 8; i++) {
                    Thread.currentThread().interrupt();
                    Pairs.write(store, "t" + i, i % 3 == 2 ? 150_001 : i);
                }
                Thread.interrupted();
            }
        }
    }
}
