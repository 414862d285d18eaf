package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.LockTimeoutException;
import dev.foldlog.testing.ChildJvm;
import dev.foldlog.testing.Poller;
import dev.foldlog.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ForeignLockTest {
    /**
     * Under the lock, adds a record, changes the one before and removes the one before that, unless it is a multiple of
     * 3.
     */
    private static final String LEGACY_WRITER = """
        const fs = require("fs"), file = process.argv[1], lock = file + ".lock";
        const pause = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
        for (let n = 0; n < 150; n++) {
          let held;
          while (!held) try { held = fs.openSync(lock, "wx"); } catch { pause(1); }
          fs.writeSync(held, String(process.pid));
          const data = JSON.parse(fs.readFileSync(file));
          data.items["legacy" + n] = { state: "added" };
          if (n > 0) data.items["legacy" + (n - 1)].state = "changed";
          if (n > 1 && (n - 2) % 3) delete data.items["legacy" + (n - 2)];
          fs.writeFileSync(file, JSON.stringify(data));
          fs.closeSync(held);
          fs.unlinkSync(lock);
          pause(20);
        }""";

    private static final String BRIEF_HOLDER = """
        lassign $argv lock
        while {[catch {open $lock {WRONLY CREAT EXCL}} held]} {after 1}
        puts $held [pid]
        close $held
        set check [open $lock]
        if {[gets $check] != [pid]} {error "the lock was broken"}
        file delete $lock""";

    @TempDir
    Path directory;

    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private final StoreOptions options = StoreOptions.defaults().onWarning(warnings::add);
    private Path file;
    private Path lock;

    @BeforeEach
    void writeFile() throws IOException {
        file = Files.write(directory.resolve("db.json"), Stores.json("{'v':1,'items':{}}"));
        lock = Stores.directory(file).jobLock();
    }

    @Test
    void aLegacyWriterThatTakesTheLockRacesFourWritersAndNobodyLoses() throws Exception {
        Programs.require("node");
        try (Store store = Store.open(file, options.othersLock())) {
            try (Poller publisher = new Poller(store::publish);
                    Poller legacy = new Poller(new Poller.Check() {
                        private boolean ran;

                        @Override
                        public void run() throws IOException {
                            if (!ran) {
                                Programs.output("node", "-e", LEGACY_WRITER, file);
                            }
                            ran = true;
                        }
                    })) {
                ChildJvm.race(4, i -> ChildJvm.start(Racer.class, file, "put", "p" + i, 200, "items"));
            }
            store.publish();
            assertThat(store.conflicts()).isEmpty();
        }
        JsonNode items = Stores.read(file).get("items");
        assertThat(items.propertyNames()).filteredOn(key -> key.startsWith("p")).hasSize(800);
        assertThat(IntStream.range(0, 150)
                        .mapToObj(n -> items.path("legacy" + n).path("state").asString("removed")))
                .isEqualTo(IntStream.range(0, 150)
                        .mapToObj(n -> n == 149 ? "added" : n == 148 || n % 3 == 0 ? "changed" : "removed")
                        .toList());
        assertThat(warnings).isEmpty();
    }

    @Test
    void briefForeignHoldersNeverHaveTheirLockBroken() throws Exception {
        Programs.require("tclsh");
        Path script = Files.writeString(directory.resolve("holder.tcl"), BRIEF_HOLDER);
        try (Store store = Store.open(file, options);
                Poller publisher = new Poller(store::publish)) {
            Programs.output("sh", "-ec", "for n in $(seq 200); do tclsh \"$0\" \"$1\"; done", script, lock);
            assertThat(publisher.rounds()).isGreaterThan(20);
        }
        assertThat(warnings).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '@',
            value = {"999999999@which is gone", "7|host=elsewhere|time=2020-01-01T00:00:00Z@which is stale"})
    void anOrphanIsBrokenWithAWarning(String text, String warning) throws Exception {
        Files.writeString(lock, text.replace('|', '\n'));
        try (Store store = Store.open(file, options)) {
            assertThat(store.withLock("job", () -> Files.readString(lock))).contains("name=job");
        }
        assertThat(warnings).singleElement().asString().contains("broke", warning);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '@',
            value = {
                "''@foldlog unlock",
                "7|host=elsewhere|name=far|time=2999-01-01T00:00:00Z@pid 7 on elsewhere (\"far\") since 2999"
            })
    void anEmptyLockOrARecentOneFromElsewhereIsNeverBroken(String text, String message) throws IOException {
        Files.setLastModifiedTime(Files.writeString(lock, text.replace('|', '\n')), FileTime.fromMillis(0));
        try (Store store = Store.open(file, options.timeout(Duration.ofMillis(100)))) {
            assertThatThrownBy(() -> store.withLock("job", () -> 0))
                    .isInstanceOf(LockTimeoutException.class)
                    .hasMessageContaining(message);
            store.collection("", Integer.class).put("v", 2);
        }
        assertThat(lock).exists();
        assertThat(warnings).singleElement().asString().contains("safe in the log");
    }
}
