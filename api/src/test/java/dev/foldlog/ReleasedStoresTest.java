package dev.foldlog;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.DamagedException;
import dev.foldlog.internal.log.maintenance.Upgrade;
import dev.foldlog.internal.log.options.LogOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Opens stores in format 1, which {@code released/make.sh} had a release write. */
class ReleasedStoresTest {
    enum Way {
        READ_ONLY,
        BACKUP,
        RESTORED,
        UPGRADED
    }

    @TempDir
    Path directory;

    private Path file;
    private List<JsonNode> history;
    private StoreOptions options;

    @ParameterizedTest
    @EnumSource
    void aJsonStoreOpensWhole(Way way) throws IOException {
        unpack("json", "db.json");
        try (Store store = open(way)) {
            assertAsRecorded(store);
            assertThat(store.verify(anchors()).notices()).anyMatch(notice -> notice.contains("erased"));
            assertValue(store, "users", "bob@example.org", "{'id':2,'email':'bob@example.org'}");
            assertValue(store, "/master/tasks", "t1", "{'id':'t1','status':'edited'}");
            assertValue(store, "rows", "2", "{'text':'third'}");
            assertValue(store, "items", "live", "{'n':4}");
            assertThat(Stores.export(store.at(3))).contains("\"kept\": {\"n\": 2}");
            assertThat(store.conflicts()).extracting(Conflict::key).containsExactly("late");
            Status status = store.status();
            assertThat(status.prunedSeq()).isEqualTo(2);
            assertThat(status.cursors()).isEqualTo(Map.of("indexer", 5L));
            QueueStatus jobs = status.queues().get(0);
            assertThat(List.of(jobs.ready(), jobs.leased(), jobs.delayed(), jobs.dead(), jobs.finished()))
                    .containsOnly(1L);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTdlStoreOpensWhole(Way way) throws IOException {
        unpack("tdl", "db.tdl");
        try (Store store = open(way)) {
            assertAsRecorded(store);
            assertThat(store.verify(anchors()).notices()).isEmpty();
            assertValue(store, "INSTALLER", "live.tcl", "{'-name':'live.tcl','-keep':'2'}");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRepairedStoreOpensWholeAndStillShowsItsGap(Way way) throws IOException {
        unpack("repaired", "db.json");
        try (Store store = open(way)) {
            assertAsRecorded(store);
            String[] anchors = anchors();
            assertThatThrownBy(() -> store.verify(anchors))
                    .isInstanceOf(DamagedException.class)
                    .hasMessageContaining("seqs 3-3 were lost; all else is intact");
            assertValue(store, "items", "b", "{'n':'damage-me'}");
        }
    }

    @Test
    void requestIdsReceiptsAndConflictsStillWorkAfterTheUpgrade() throws IOException {
        unpack("json", "db.json");
        try (Store store = open(Way.UPGRADED)) {
            Records<JsonNode> items = store.collection("items", JsonNode.class);
            assertThat(items.with(WriteOptions.none().requestId("request-1")).increment("kept", "/n", 40))
                    .isEqualByComparingTo("42");
            WorkQueue<JsonNode> jobs = store.queue("jobs", JsonNode.class);
            jobs.ack(expected("receipt").strip());
            assertThat(jobs.claim().orElseThrow().key()).isEqualTo("ready");
            store.accept(store.conflicts().get(0));
            store.compact();
            store.verify(anchors());
        }
        assertThat(Stores.read(file).get("items").propertyNames()).containsExactly("old", "kept", "live");
        assertThat(Stores.read(file).get("jobs").has("leased")).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"json,db.json", "tdl,db.tdl", "repaired,db.json"})
    void aReaderLeavesFormatOneUntouched(String zip, String name) throws IOException {
        unpack(zip, name);
        Map<Path, String> before = stamps();
        try (Store store = open(Way.READ_ONLY)) {
            assertAsRecorded(store);
        }
        assertThat(stamps()).isEqualTo(before);
        assertThat(Stores.directory(file).format()).hasContent("foldlog 1");
    }

    private Store open(Way way) {
        Path backup = directory.resolve("backup");
        return switch (way) {
            case READ_ONLY -> Store.openReadOnly(file, options);
            case BACKUP -> Store.openReadOnly(backup, options);
            case RESTORED -> {
                file = directory.resolve("restored-" + file.getFileName());
                Maintenance.restore(backup, file);
                assertThat(Stores.directory(file).path().resolve(".gitignore")).hasContent("*");
                yield Store.open(file, options);
            }
            case UPGRADED -> {
                Upgrade.run(Stores.directory(file), LogOptions.defaults(warning -> {}));
                assertThat(Stores.directory(file).format()).hasContent("foldlog 2");
                Store store = Store.open(file, options);
                store.compact();
                yield store;
            }
        };
    }

    /** A writer may add bookkeeping of its own after the recorded head, but the data must stay as it was. */
    private void assertAsRecorded(Store store) throws IOException {
        assertThat(Stores.export(store.snapshot())).isEqualTo(expected("file"));
        assertThat(Files.readString(file)).isEqualTo(expected("file"));
        List<Change> changes = new ArrayList<>();
        store.history(HistoryQuery.all().withHidden().to(last().get("seq").asLong()), changes::add);
        assertThat(changes).hasSameSizeAs(history);
        for (int i = 0; i < changes.size(); i++) {
            Change change = changes.get(i);
            JsonNode line = history.get(i);
            assertThat(List.of(
                            change.actor(),
                            change.note(),
                            change.host(),
                            change.op(),
                            change.collection(),
                            change.key()))
                    .isEqualTo(List.of("actor", "note", "host", "op", "collection", "key").stream()
                            .map(field -> line.path(field).asString(""))
                            .toList());
            assertThat(change.seq()).isEqualTo(line.get("seq").asLong());
            assertThat(change.time()).isEqualTo(line.get("time").asString());
            assertThat(change.value().map(Stores.JACKSON::readTree).orElse(null))
                    .isEqualTo(line.get("value"));
        }
    }

    private static void assertValue(Store store, String collection, String key, String value) {
        assertThat(store.collection(collection, JsonNode.class).get(key)).contains(Stores.tree(value));
    }

    private void unpack(String zip, String name) throws IOException {
        try (ZipInputStream in =
                new ZipInputStream(requireNonNull(getClass().getResourceAsStream("/released/" + zip + ".zip")))) {
            for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                if (entry.isDirectory()) {
                    Files.createDirectories(directory.resolve(entry.getName()));
                } else {
                    Files.copy(in, directory.resolve(entry.getName()));
                }
            }
        }
        file = directory.resolve(name);
        history = expected("history").lines().map(Stores.JACKSON::readTree).toList();
        // Request ids and leases run out, so the clock stands at just after the last write.
        Instant then = Instant.parse(last().get("time").asString()).plusSeconds(1);
        options = Stores.QUIET.clock(Clock.fixed(then, ZoneOffset.UTC));
    }

    private JsonNode last() {
        return history.get(history.size() - 1);
    }

    private String[] anchors() throws IOException {
        return expected("anchors").lines().toArray(String[]::new);
    }

    private String expected(String name) throws IOException {
        return Files.readString(directory.resolve("expected").resolve(name));
    }

    private Map<Path, String> stamps() throws IOException {
        Map<Path, String> stamps = new HashMap<>();
        for (Path each : Stores.filesUnder(directory)) {
            stamps.put(each, Files.size(each) + " bytes at " + Files.getLastModifiedTime(each));
        }
        return stamps;
    }
}
