package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.DamagedException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.base.threads.Threads;
import dev.foldlog.internal.log.archive.Pieces;
import dev.foldlog.testing.Corpus;
import dev.foldlog.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class EraseAndPruneTest {
    @TempDir
    Path directory;

    private Path file;

    private Store open(String content) throws IOException {
        file = Files.write(directory.resolve("db.json"), Stores.json(content));
        return Store.open(file, Stores.QUIET.noPublish());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void afterAnErasureNoFileHoldsTheKeyOrAValueAndTheOldAnchorVerifies(boolean pruned) throws IOException {
        try (Store store = open("{'app':{'users':{'bob':{'mail':'kept'},'secret-key':{'mail':'secret-1'}}}}");
                Store other = Store.open(file, Stores.QUIET.noPublish())) {
            store.collection("", JsonNode.class)
                    .merge("app", Stores.json("{'users':{'secret-key':{'mail':'secret-2'}}}"));
            Records<JsonNode> users = store.collection("/app/users", JsonNode.class);
            users.with(WriteOptions.none().requestId("once"))
                    .update("secret-key", user -> Stores.tree("{'mail':'secret-3'}"));
            store.collection("/app/users/secret-key/notes", String.class).put("n", "secret-4");
            store.queue("/app/users", JsonNode.class)
                    .with(WriteOptions.none().requestId("claim"))
                    .claim(2, Duration.ofHours(1), Duration.ZERO);
            store.publish();
            users.merge("secret-key", Stores.json("{'mail':'secret-5'}"));
            Files.writeString(file, Files.readString(file).replace("secret-3", "secret-6"));
            store.compact();
            assertThat(store.conflicts()).hasSize(1);
            Files.writeString(Stores.directory(file).kept().resolve("db.corrupt.1.json"), "{\"secret-key");
            if (pruned) {
                store.prune(5, false);
            }
            String anchor = store.anchor();
            assertThat(other.collection("/app/users", JsonNode.class).size()).isEqualTo(2);

            Erased erased = store.erase("/app/users", "secret-key");
            other.collection("", Integer.class).put("later", 1);
            other.compact();

            assertThat(Stores.filesHolding(file, "secret")).isEmpty();
            assertThat(erased.deletedCopies()).hasSize(1);
            assertThat(erased.rewrittenCopies())
                    .hasSize(2)
                    .allSatisfy(copy -> assertThat(copy).content().contains("kept"));
            assertThat(store.verify(anchor).notices())
                    .last()
                    .asString()
                    .contains("erased a record from seqs", System.getProperty("user.name"));
            assertThat(Stores.export(other.at(pruned ? 4 : 1)))
                    .isEqualTo("{\"app\":{\"users\":{\"bob\":{\"mail\":\"kept\"}}}}");
            assertThat(users.with(WriteOptions.none().requestId("once")).put("bob", Stores.tree("1")))
                    .as("the id is still known")
                    .isLessThan(5);
            verifyIndependently(store.anchor(), anchor);
        }
    }

    @Test
    void aRowWithoutAKeyAndATdlRecordAreErasedToo() throws IOException {
        try (Store store = open("{'a':{'rows':['one','secret','three']}}")) {
            store.erase("/a/rows", "1");
            assertThat(Stores.filesHolding(file, "secret")).isEmpty();
            assertThatThrownBy(() -> store.erase("", "never")).isInstanceOf(NotFoundException.class);
            store.verify();
        }
        file = Files.writeString(
                directory.resolve("a.tdl"), "FILEINFO -targets {secret\\ file}\nFILEINFO -targets other\n");
        try (Store store = Store.open(file)) {
            store.erase("FILEINFO", "{secret file}");
            assertThat(Stores.filesHolding(file, "secret")).isEmpty();
            assertThat(file).hasContent("FILEINFO -targets other");
            store.verify();
        }
    }

    @Test
    void pruningKeepsTheStateAndMakesReadingBeforeTheCutAnError() throws Exception {
        try (Store store = open("{}")) {
            Records<String> words = store.collection("", String.class);
            words.put("a", "pruned-away");
            String early = store.anchor();
            IntStream.range(0, 50)
                    .mapToObj(i -> words.putAsync(i % 2 == 0 ? "a" : "k" + i, "v" + i))
                    .toList()
                    .forEach(CompletableFuture::join);
            String late = store.anchor();
            String atCut = Stores.export(store.at(20));
            List<Versioned<String>> records = words.list();
            store.subscribe("slow", HistoryQuery.all().to(2), change -> {})
                    .ended()
                    .get();

            assertThatThrownBy(() -> store.prune(21, false))
                    .isInstanceOf(ConflictException.class)
                    .hasMessageContaining("slow");
            store.prune(21, true);

            assertThat(Stores.filesHolding(file, "pruned-away")).isEmpty();
            assertThat(words.list()).isEqualTo(records);
            assertThat(Stores.export(store.at(20))).isEqualTo(atCut);
            assertThat(store.verify(late).notices())
                    .singleElement()
                    .asString()
                    .contains("pruned the history up to seq 20");
            for (ThrowableAssert.ThrowingCallable read : List.<ThrowableAssert.ThrowingCallable>of(
                    () -> store.at(19),
                    () -> store.at(Instant.EPOCH),
                    () -> store.verify(early),
                    () -> store.history(HistoryQuery.all().from(20), change -> {}),
                    () -> Threads.await(store.subscribe("slow", HistoryQuery.all(), change -> {})
                            .ended()))) {
                assertThatThrownBy(read).isInstanceOf(NotFoundException.class).hasMessageContaining("pruned");
            }
            store.prune(40, true);
            store.backup(directory.resolve("backup"));
            Maintenance.restore(directory.resolve("backup"), directory.resolve("restored.json"));
            assertThat(directory.resolve("restored.json")).hasSameBinaryContentAs(file);
            assertThatThrownBy(() -> Maintenance.restore(directory.resolve("backup"), file))
                    .hasMessageContaining("`force`");
            verifyIndependently(store.anchor(), late);
        }
    }

    @Test
    void sealedSegmentsAreArchivedUnasked() throws Exception {
        file = directory.resolve("db.json");
        try (Store store = Store.open(file, StoreOptions.defaults().segmentBytes(1))) {
            IntStream.range(0, 5)
                    .forEach(i -> store.collection("", Integer.class).put("k", i));
            Stores.await(
                    "an archive is there",
                    () -> Pieces.list(Stores.directory(file)).live().get(0).archived());
            assertThat(store.at(3).collection("", Integer.class).get("k")).hasValue(1);
        }
    }

    @Test
    void aDamagedOrShortBackupIsRefused() throws IOException {
        Path backup = directory.resolve("backup");
        try (Store store = open("{'a':1}")) {
            store.backup(backup);
        }
        byte[] whole = Files.readAllBytes(backup);
        Stores.flip(backup, 400, 0);
        assertThatThrownBy(() -> Store.openReadOnly(backup)).isInstanceOf(DamagedException.class);
        Files.write(backup, Arrays.copyOf(whole, whole.length / 2));
        assertThatThrownBy(() -> Maintenance.restore(backup, directory.resolve("new.json")))
                .isInstanceOf(DamagedException.class);
        assertThat(directory.resolve("new.json.foldlog")).doesNotExist();
    }

    private void verifyIndependently(String head, String anchor) throws IOException {
        Programs.require("python3");
        Programs.require("zstd");
        Path verifier = Corpus.checkout().resolve("examples/verifier/verify.py");
        assertThat(Programs.output("python3", verifier, Stores.directory(file).path(), anchor))
                .isEqualTo(head + "\n");
        assertThat(Programs.succeeds(
                        "python3",
                        verifier.toString(),
                        Stores.directory(file).path().toString(),
                        "1" + anchor))
                .isFalse();
    }
}
