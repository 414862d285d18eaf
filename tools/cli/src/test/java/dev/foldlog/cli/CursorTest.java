package dev.foldlog.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.HistoryQuery;
import dev.foldlog.Status;
import dev.foldlog.Store;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.api.settings.Settings;
import dev.foldlog.internal.api.store.OpenStore;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.projector.adopt.AdoptOptions;
import dev.foldlog.internal.writer.operation.SetHidden;
import dev.foldlog.internal.writer.request.Request;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CursorTest {
    @TempDir
    Path directory;

    private Path file;

    @BeforeEach
    void write() {
        file = directory.resolve("db.json");
        Run.ok("put", file, "a", 1);
    }

    @Test
    void noInterfacePutsACursorPastTheHead() {
        assertThat(pipe("{\"op\":\"cursor\",\"name\":\"c\",\"seq\":3}")).contains("invalid", "ends at seq 2");
        assertThat(pipe("{\"op\":\"txn\",\"ops\":[{\"op\":\"cursor\",\"name\":\"c\",\"seq\":3}]}"))
                .contains("ends at seq 2");
        assertThat(pipe("{\"op\":\"log\",\"cursor\":\"c\",\"from\":4}")).contains("ends at seq 2");
        Run.of("log", file, "--cursor", "c", "--from", 4).failed(2, "ends at seq 2");
        try (Store store = Store.open(file)) {
            assertThatThrownBy(() -> store.subscribe("c", HistoryQuery.all().from(4), change -> {}))
                    .isInstanceOf(InvalidInputException.class);
            assertThat(store.status().cursors()).isEmpty();
        }
        assertThat(pipe("{\"op\":\"cursor\",\"name\":\"c\",\"seq\":2}")).isEqualTo("{\"ok\":true,\"seq\":3}\n");
    }

    @Test
    void aCursorThatWasStoredPastTheHeadSkipsNothingEvenOnceTheLogHasPassedIt() {
        try (OpenStore store = OpenStore.open(
                file, new Settings(LogOptions.defaults(warning -> {}), AdoptOptions.DEFAULT, Origin.here(), true))) {
            store.write(new Request(
                    List.of(new SetHidden(
                            Cause.CURSOR, "$cursors", "c", Json.number(5).toBytes())),
                    Origin.here(),
                    null));
        }
        Run.of("log", file, "--cursor", "c").failed(3, "would skip changes");
        List.of("b", "c", "d").forEach(key -> Run.ok("put", file, key, 1));
        Run.of("log", file, "--cursor", "c").failed(3, "would skip changes");
        try (Store store = Store.open(file)) {
            assertThatThrownBy(() -> store.prune(5, false)).hasMessageContaining("only reached seq 3");
        }
        pipe("{\"op\":\"cursor\",\"name\":\"c\",\"seq\":3}");
        assertThat(Run.ok("log", file, "--cursor", "c")).hasLineCount(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--key=a", "--prefix=a", "--collection=items", "--actor=nobody"})
    void aFilteredCursorReachesTheHeadAndResumesAfterAPruneOfAllHistory(String filter) {
        Run.ok("log", file, filter, "--cursor", "c");
        Run.ok("put", file, "other", 1);
        try (Store store = Store.open(file)) {
            assertThatThrownBy(() -> store.prune(5, false)).hasMessageContaining("only reached seq 3");
            assertThat(Run.ok("log", file, filter, "--cursor", "c")).isEmpty();
            Run.ok("log", file, filter, "--cursor", "c");
            assertThat(store.snapshot().seq()).isEqualTo(5);
            assertThat(store.status().cursors()).containsEntry("c", 5L);
            store.prune(6, false);
        }
        Run.ok("put", file, "-c", "items", "a", 2, "--actor", "nobody");
        assertThat(Run.ok("log", file, filter, "--cursor", "c")).containsOnlyOnce("\"key\":\"a\"");
    }

    @Test
    void twoRunningCursorsReachTheHeadAndThenWriteNothing() throws Exception {
        try (Store store = Store.open(file)) {
            store.subscribe("one", HistoryQuery.all().key("none"), change -> {});
            store.subscribe("two", HistoryQuery.all().withHidden(), change -> {});
            Thread.sleep(500);
            Run.ok("put", file, "other", 1);
            long deadline = System.nanoTime() + Duration.ofSeconds(30).toNanos();
            Status status = store.status();
            while (!status.cursors().equals(Map.of("one", status.head(), "two", status.head()))) {
                assertThat(deadline - System.nanoTime()).as("%s", status).isPositive();
                Thread.sleep(20);
                status = store.status();
            }
            // Five times the pause between two saves.
            Thread.sleep(1000);
            assertThat(store.snapshot().seq()).isEqualTo(status.head());
            store.prune(status.head() + 1, false);
        }
        Run.ok("put", file, "none", 1);
        assertThat(Run.ok("log", file, "--key", "none", "--cursor", "one")).hasLineCount(1);
    }

    private String pipe(String request) {
        return Run.withInput(request + "\n", "pipe", file).out();
    }
}
