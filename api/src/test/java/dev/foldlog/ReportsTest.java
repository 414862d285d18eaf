package dev.foldlog;

import static dev.foldlog.Stores.json;
import static dev.foldlog.Stores.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.foldlog.error.ConflictException;
import dev.foldlog.internal.log.disk.StoreDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Each component of the records in which a store describes itself. */
class ReportsTest {
    @TempDir
    Path directory;

    private Path file;

    @BeforeEach
    void writeFile() throws IOException {
        file = Files.write(
                directory.toRealPath().resolve("db.json"), json("{'items':[{'id':'a','n':1},{'id':'b','n':1}]}"));
    }

    @Test
    void aStatusSaysHowFarTheFileLags() {
        try (Store store = Store.open(file, Stores.QUIET.noPublish())) {
            store.collection("", Integer.class).put("k", 1);
            store.collection("", Integer.class).put("k", 2);

            Status status = store.status();
            assertThat(status)
                    .returns(file, Status::file)
                    .returns("json", Status::format)
                    .returns(Status.FileState.LAGGING, Status::fileState)
                    .returns(1L, Status::fileSeq)
                    .returns(2L, Status::lag);
            assertThat(status.collections())
                    .extracting(
                            Status.CollectionInfo::name,
                            Status.CollectionInfo::kind,
                            Status.CollectionInfo::keyField,
                            Status.CollectionInfo::records)
                    .contains(tuple("items", "array", Optional.of("id"), 2L));
            assertThat(store.verify().fileSeq()).hasValue(1);
            store.publish();
            assertThat(store.status())
                    .returns(Status.FileState.CURRENT, Status::fileState)
                    .returns(0L, Status::lag);
        }
    }

    @Test
    void aStatusGivesTheSizeOfEachPartAndTheHolderOfTheAppendLock() throws IOException {
        try (Store store = Store.open(file, Stores.QUIET)) {
            store.archive();
            store.collection("", Integer.class).put("k", 1);
            store.compact();
        }
        StoreDirectory parts = Stores.directory(file);
        try (Store store = Store.openReadOnly(file)) {
            Status status = store.status();
            assertThat(List.of(
                            status.fileBytes(),
                            status.logBytes(),
                            status.archiveBytes(),
                            status.checkpointBytes(),
                            status.keptBytes()))
                    .doesNotContain(0L)
                    .containsExactly(
                            Files.size(file),
                            size(parts.log()),
                            size(parts.archive()),
                            size(parts.checkpoints()),
                            size(parts.kept()));
            assertThat(status.appendLock()).isEmpty();

            Files.writeString(parts.appendLock(), "4242\nhost=elsewhere\n");
            assertThat(store.status().appendLock().orElseThrow()).contains("pid 4242 on elsewhere");
        }
    }

    @Test
    void aSaveThatDoesNotParseIsDescribedAndOnlyForceReplacesIt() throws IOException {
        String adopted = Files.readString(file);
        try (Store store = Store.open(file, Stores.QUIET.noPublish())) {
            Files.writeString(file, "{\n\"items\": [oops]}");

            assertThatThrownBy(() -> store.compact(false)).isInstanceOf(ConflictException.class);
            assertThat(store.status().fileState()).isEqualTo(Status.FileState.UNREADABLE);
            assertThat(store.status().fileProblem().orElseThrow()).contains("line 2");
            store.compact(true);
            assertThat(file).hasContent(adopted);
            assertThat(store.status().fileProblem()).isEmpty();
        }
    }

    @Test
    void aConflictSaysWhatWasHeldBackAndWhereTheSaveIs() throws IOException {
        try (Store store = Store.open(file, Stores.QUIET.noPublish())) {
            store.collection("items", byte[].class).merge("a", json("{'n':2}"));
            byte[] save = json("{'items':[{'id':'a','n':3},{'id':'b','n':1}]}");
            Files.write(file, save);
            store.compact();

            assertThat(store.status().conflicts()).isEqualTo(1);
            Conflict conflict = store.conflicts().get(0);
            assertThat(conflict).returns("items", Conflict::collection).returns(List.of("/n"), Conflict::fields);
            assertThat(conflict.reason()).contains("changed");
            assertThat(conflict.keptFile())
                    .hasParent(Stores.directory(file).kept())
                    .hasBinaryContent(save);
        }
    }

    @Test
    void aQueueDescribesItsSettingsItsOldestItemAndItsDead() {
        Clock clock = Clock.fixed(Instant.now(), ZoneOffset.UTC);
        try (Store store = Store.open(file, Stores.QUIET.clock(clock))) {
            WorkQueue<JsonNode> queue = store.queue("items", JsonNode.class);
            queue.setAttempts(1);
            queue.setReadyWhen("n=1");
            queue.nack(queue.claim().orElseThrow().receipt(), Duration.ZERO, "why");
        }
        try (Store store = Store.open(file, Stores.QUIET.clock(Clock.offset(clock, Duration.ofSeconds(90))))) {
            WorkQueue<JsonNode> queue = store.queue("items", JsonNode.class);
            assertThat(queue.status())
                    .returns("items", QueueStatus::collection)
                    .returns(1L, QueueStatus::attempts)
                    .returns(Optional.of("n=1"), QueueStatus::readyWhen)
                    .returns(Optional.of(Duration.ofSeconds(90)), QueueStatus::oldestAge);
            assertThat(queue.dead())
                    .extracting(DeadItem::value, DeadItem::attempts, DeadItem::reason)
                    .containsExactly(tuple(tree("{'id':'a','n':1}"), 1L, "why"));
        }
    }

    @Test
    void anErasureNamesTheTransactionsThatHeldTheRecord() {
        try (Store store = Store.open(file, Stores.QUIET)) {
            Records<Integer> records = store.collection("people", Integer.class);
            long first = records.put("ann", 1);
            records.put("bob", 1);
            long last = records.delete("ann");
            assertThat(store.erase("people", "ann").seqs()).containsExactly(first, last);
        }
    }

    private static long size(Path directory) throws IOException {
        return Stores.filesUnder(directory).stream()
                .mapToLong(path -> path.toFile().length())
                .sum();
    }
}
