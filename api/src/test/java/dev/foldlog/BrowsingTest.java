package dev.foldlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.foldlog.error.NotFoundException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a tool that browses a store reads: snapshots, the timeline and followers. */
class BrowsingTest {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    @TempDir
    Path directory;

    @Test
    void theTimelineRelatesSeqsToDatesAndAnchors() {
        String third = writeOnDays(1, 2, 3, 4).get(1);
        try (Store store = Store.open(file(), Stores.QUIET)) {
            Timeline timeline = store.timeline();
            assertThat(timeline.head()).isEqualTo(5);
            assertThat(timeline.seqAt(day(2).plusSeconds(1))).isEqualTo(3);
            assertThat(timeline.dateOf(3)).isEqualTo(day(2));
            assertThat(timeline.anchorAt(3)).isEqualTo(third);
            assertThatThrownBy(() -> timeline.require(6)).isInstanceOf(NotFoundException.class);
            Map<Long, Instant> dates = new TreeMap<>();
            timeline.visitDates(2, 4, (date, seq) -> dates.put(seq, date));
            assertThat(dates).isEqualTo(Map.of(3L, day(2), 4L, day(3)));
            assertThat(timeline.newest(HistoryQuery.all().until(day(3)), 2))
                    .extracting(Change::key)
                    .containsExactly("k3", "k2");

            store.prune(timeline.firstSeqToKeep(day(3)), false);
            assertThat(timeline.prunedSeq()).isEqualTo(3);
            timeline.requireKept(4);
            assertThatThrownBy(() -> timeline.requireKept(3)).hasMessageContaining("pruned");
            assertThatThrownBy(() -> timeline.newest(HistoryQuery.all().from(2), 9))
                    .hasMessageContaining("pruned");
            long rewrites = timeline.rewrites();
            store.erase("", "k4");
            assertThat(timeline.rewrites()).isNotEqualTo(rewrites);
        }
    }

    @Test
    void aFollowerGoesOnAfterItsCursor() {
        writeOnDays(1, 2, 3, 4);
        try (Store store = Store.open(file(), Stores.QUIET)) {
            List<String> keys = new ArrayList<>();
            try (Follower follower = store.follow(HistoryQuery.all().since(day(2)), "c")) {
                follower.run(4, change -> keys.add(change.key()), () -> keys.add("flush"), () -> false);
                assertThat(follower.seq()).isEqualTo(4);
            }
            assertThat(store.status().cursors()).containsEntry("c", 4L);
            store.apply(WriteOptions.none(), List.of(Step.moveCursor("c", 3)));
            try (Follower follower = store.follow(HistoryQuery.all(), "c")) {
                follower.poll(Duration.ZERO, change -> keys.add(change.key()), () -> false);
            }
            assertThat(keys).containsExactly("k2", "k3", "flush", "k3", "k4");
        }
    }

    @Test
    void aFollowerWhoseActionThrewStartsAgainWithThatBatch() {
        writeOnDays(1, 2, 3);
        try (Store store = Store.open(file(), Stores.QUIET);
                Follower follower = store.follow(HistoryQuery.all(), "c")) {
            Consumer<Change> failing = change -> assertThat(change.key()).isNotEqualTo("k2");
            assertThatThrownBy(() -> follower.run(4, failing, () -> {}, () -> false))
                    .isInstanceOf(AssertionError.class);
            List<String> keys = new ArrayList<>();
            follower.run(4, change -> keys.add(change.key()), () -> {}, () -> false);
            assertThat(keys).containsExactly("k1", "k2", "k3");
        }
    }

    @Test
    void aSnapshotListsAndComparesItsCollections() throws IOException {
        Files.write(file(), Stores.json("{'v':1,'users':[{'id':'a1','n':1},{'id':'a2','n':2},{'id':'b','n':2}]}"));
        try (Store store = Store.open(file(), Stores.QUIET)) {
            Snapshot before = store.snapshot();
            store.collection("users", byte[].class).increment("b", "/n", 1);
            Snapshot after = store.snapshot();
            assertThat(after.collectionNames()).containsExactly("", "users");
            assertThat(after.collections())
                    .extracting(Status.CollectionInfo::records)
                    .containsExactly(2L, 3L);
            assertThat(after.outline("", ""))
                    .extracting(Versioned::value)
                    .containsExactly(Optional.of("1"), Optional.empty());
            RecordView<byte[]> users = before.collection("users", byte[].class);
            assertThat(users.stream(RecordQuery.all().where("n", "2").keyPrefix("a")))
                    .extracting(Versioned::key)
                    .containsExactly("a2");
            assertThat(users.stream(RecordQuery.all().where(List.of("n=2", "/id=b"))))
                    .extracting(Versioned::key)
                    .containsExactly("b");
            Map<String, String> differences = new TreeMap<>();
            before.diffTo(after, (place, difference) -> differences.put(place, difference.asPatchStep()));
            assertThat(differences)
                    .isEqualTo(Map.of("/users/b/n", "{\"op\":\"replace\",\"path\":\"/users/2/n\",\"value\":3}"));
            assertThat(Difference.between("{ \"a\": 1 }", "{}"))
                    .extracting(Difference::path, Difference::before, Difference::after)
                    .containsExactly(tuple("/a", Optional.of("1"), Optional.empty()));
        }
    }

    @Test
    void aStoreInTdlIsExportedAsJson() throws IOException {
        assertThat(FileFormat.ofName(file())).isEqualTo(FileFormat.JSON);
        try (Store store = Store.open(file(), Stores.QUIET.format(FileFormat.TDL))) {
            store.collection("TASK", byte[].class).put("a", Stores.json("{'-n':'1'}"));
            assertThat(store.snapshot().format()).isEqualTo(FileFormat.TDL);
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            store.snapshot().export(out, FileFormat.JSON);
            assertThat(Stores.tree(out.toString(UTF_8)).findValuesAsString("-n"))
                    .containsExactly("1");
        }
    }

    @Test
    void aReaderTellsOfAnEditThatTheHistoryLacks() throws IOException {
        writeOnDays(1);
        try (Store store = Store.openReadOnly(file())) {
            assertThat(store.fileIsEdited()).isFalse();
            Files.write(file(), Stores.json("{'k1':7}"));
        }
        try (Store store = Store.openReadOnly(file())) {
            assertThat(store.fileIsEdited()).isTrue();
            assertThat(store.pendingEdit()
                            .orElseThrow()
                            .collection("", Integer.class)
                            .get("k1"))
                    .contains(7);
        }
    }

    /** Returns the anchor after each write. */
    private List<String> writeOnDays(int... days) {
        List<String> anchors = new ArrayList<>();
        for (int day : days) {
            try (Store store = Store.open(file(), Stores.QUIET.clock(Clock.fixed(day(day), ZoneOffset.UTC)))) {
                store.collection("", Integer.class).put("k" + day, day);
                anchors.add(store.anchor());
            }
        }
        return anchors;
    }

    private static Instant day(int day) {
        return START.plus(Duration.ofDays(day));
    }

    private Path file() {
        return directory.resolve("db.json");
    }
}
