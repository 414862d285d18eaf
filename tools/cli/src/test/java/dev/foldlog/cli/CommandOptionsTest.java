package dev.foldlog.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.testing.ChildJvm;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The options that are one command's own, apart from those of queues and of Kafka. */
class CommandOptionsTest {
    private static final String ADOPTED = "{\"items\":[{\"id\":\"a1\",\"n\":1},{\"id\":\"b1\",\"n\":2}]}";

    @TempDir
    Path directory;

    private Path file;

    @BeforeEach
    void adopt() throws IOException {
        file = Files.writeString(directory.resolve("db.json"), ADOPTED);
        Run.ok("init", file);
    }

    @Test
    void versionNamesTheProgram() {
        assertThat(Run.ok("--version")).startsWith("foldlog ").hasLineCount(1).isEqualTo(Run.ok("-V"));
    }

    @Test
    void initKeysAnArrayByTheFieldNamed() {
        assertThat(Run.ok("init", file, "--key", "items=n", "--json"))
                .contains("{\"name\":\"items\",\"kind\":\"array\",\"keyField\":\"n\",\"records\":2}\n");
        assertThat(Run.ok("get", file, "-c", "items", "2")).contains("b1");
    }

    @Test
    void deletionsInASaveApplyOnlyWhileHandEditsAreDeclared() throws IOException {
        Run.ok("init", file, "--hand-edits");
        assertThat(addAndSaveWithout("c1")).doesNotContain("c1");
        Run.ok("init", file, "--no-hand-edits");
        assertThat(addAndSaveWithout("c2")).contains("c2");
    }

    @Test
    void writesStopTakingTheJobLockOnceOthersNoLongerDo() throws IOException {
        Run.ok("init", file, "--others-lock");
        Path lock = Files.createFile(StoreDirectory.beside(file).jobLock());
        Run.of("put", file, "k", "1", "--timeout", "0", "--no-publish").failed(5, "db.json.lock");
        Files.delete(lock);
        Run.ok("init", file, "--no-others-lock");
        Files.createFile(lock);
        Run.ok("put", file, "k", "1", "--timeout", "0", "--no-publish");
        assertThat(Run.ok("get", file, "k")).isEqualTo("1\n");
    }

    @Test
    void onlyForcePutsOverACollectionThatHoldsRecords() {
        Run.of("put", file, "items", "1").failed(2, "force");
        Run.ok("put", file, "items", "1", "--force");
        assertThat(file).hasContent("{\"items\":1}");
    }

    @Test
    void onlyForceDeletesACollectionThatHoldsRecords() {
        Run.of("delete", file, "items").failed(2, "force");
        Run.ok("delete", file, "items", "--force");
        assertThat(file).hasContent("{}");
    }

    @Test
    void onlyForceMergesOverACollectionThatHoldsRecords() {
        Run.of("merge", file, "items", "1").failed(2, "force");
        Run.ok("merge", file, "items", "1", "--force");
        assertThat(file).hasContent("{\"items\":1}");
    }

    @Test
    void onlyForcePatchesOverACollectionThatHoldsRecords() {
        String patch = "[{\"op\":\"replace\",\"path\":\"\",\"value\":1}]";
        Run.of("patch", file, "items", patch).failed(2, "force");
        Run.ok("patch", file, "items", patch, "--force");
        assertThat(file).hasContent("{\"items\":1}");
    }

    @Test
    void getPrintsJsonAndOnRequestTheVersion() {
        assertThat(Run.ok("get", file, "-c", "items", "a1", "--json")).isEqualTo("{\"id\":\"a1\",\"n\":1}\n");
        assertThat(Run.ok("get", file, "-c", "items", "a1", "--with-version"))
                .isEqualTo("{\"key\":\"a1\",\"value\":{\"id\":\"a1\",\"n\":1},\"version\":1}\n");
    }

    @Test
    void listAndLogKeepTheKeysAskedFor() {
        Run.ok("put", file, "-c", "items", "a12", "{}");
        assertThat(Run.ok("list", file, "-c", "items", "--prefix", "a"))
                .hasLineCount(2)
                .doesNotContain("\"b1\"");
        assertThat(Run.ok("log", file, "--prefix", "a")).hasLineCount(2).doesNotContain("\"b1\"");
        assertThat(Run.ok("log", file, "--key", "a1")).hasLineCount(1).contains("\"key\":\"a1\"");
    }

    @Test
    void atReadsAnchorsAndRebuildsThePast() {
        String anchor = Run.ok("anchor", file);
        String records = Run.ok("list", file, "-c", "items");
        Run.ok("delete", file, "-c", "items", "a1");

        assertThat(Run.ok("anchor", file, "--at", "1")).isEqualTo(anchor);
        assertThat(Run.ok("list", file, "-c", "items", "--at", "1")).isEqualTo(records);
        Run.ok("rebuild", file, "--out", directory.resolve("past.json"), "--at", "1");
        assertThat(directory.resolve("past.json")).hasContent(ADOPTED);
    }

    @Test
    void jsonReplacesWhatAPersonWouldBeShown() throws IOException {
        addAndSaveWithout("c1");
        assertThat(Run.atTerminal("", "list", file, "--json").out()).startsWith("{\"key\":\"items\"");
        assertThat(Run.atTerminal("", "log", file, "--json").out()).startsWith("{\"seq\":1,");
        assertThat(Run.atTerminal("", "conflicts", file, "--json").out())
                .startsWith("{\"collection\":\"items\",\"key\":\"c1\"");
        assertThat(Run.atTerminal("", "queue", file, "-c", "items", "--json").out())
                .startsWith("{\"collection\":\"items\",\"ready\":3");
        assertThat(Run.ok("status", file, "--json")).startsWith("{\"file\":").contains("\"conflicts\":1");
        assertThat(Run.ok("verify", file, "--json"))
                .contains("\"anchor\":\"" + Run.ok("anchor", file).strip() + "\"");
    }

    @Test
    void dismissForgetsAConflictAndKeepsTheRecord() throws IOException {
        addAndSaveWithout("c1");
        Run.of("conflicts", file, "--dismiss").failed(0, "dismissed 1 conflict");
        assertThat(Run.ok("conflicts", file)).isEmpty();
        assertThat(file).content().contains("c1");
    }

    @Test
    void compactArchivesOnlyOnRequest() throws IOException {
        Path archive = StoreDirectory.beside(file).archive();
        Run.ok("compact", file);
        assertThat(Disk.list(archive)).isEmpty();
        Run.ok("compact", file, "--archive");
        assertThat(archive).isDirectoryContaining("glob:**.zst");
    }

    @Test
    void onlyForceReplacesASaveThatDoesNotParse() throws IOException {
        Files.writeString(file, "{\"items\":[oops]}");
        assertThat(Run.of("compact", file).exit()).isEqualTo(4);
        Run.ok("compact", file, "--force");
        assertThat(file).hasContent(ADOPTED);
        assertThat(Disk.list(StoreDirectory.beside(file).kept()))
                .anySatisfy(kept -> assertThat(kept).content().contains("oops"));
    }

    @Test
    void aWatcherPublishesLaterWritesAndAFollowerPrintsThem() throws Exception {
        try (ChildJvm watcher = Spawned.start("compact", file, "--watch");
                ChildJvm follower = Spawned.start("log", file, "-f", "--key", "a1")) {
            assertThat(follower.readLine()).contains("\"n\":1");
            await(() -> watcher.errors().contains("is current"));

            Run.ok("merge", file, "-c", "items", "a1", "{\"n\":77}", "--no-publish");

            assertThat(follower.readLine()).contains("\"n\":77");
            await(() -> Files.readString(file).contains("77"));
            watcher.signal("TERM");
            assertThat(watcher.awaitExit()).isZero();
        }
    }

    @Test
    void onlyForceRemovesALockThatCannotBeRead() throws IOException {
        Path lock = Files.writeString(StoreDirectory.beside(file).jobLock(), "taken by the night shift");
        Run.of("unlock", file).failed(5, "--force");
        Run.of("unlock", file, "--force").failed(0, "removed");
        assertThat(lock).doesNotExist();
    }

    @Test
    void forceReplacesTheOutputOfABackupOrARebuild() throws IOException {
        Path out = Files.writeString(directory.resolve("out"), "old");
        Run.ok("backup", file, out, "--force");
        assertThat(Run.ok("export", out)).isEqualToIgnoringNewLines(ADOPTED);
        Run.ok("rebuild", file, "--out", out, "--force");
        assertThat(out).hasContent(ADOPTED);
    }

    @Test
    void onlyForcePrunesPastACursor() {
        Run.ok("log", file, "--cursor", "slow");
        Run.ok("put", file, "k", "1");
        Run.ok("put", file, "k", "2");
        Run.of("prune", file, "--before", "4", "--yes").failed(4, "slow");
        Run.ok("prune", file, "--before", "4", "--yes", "--force");
        Run.of("log", file, "--cursor", "slow").failed(3, "pruned");
    }

    @Test
    void yesErasesWithoutAsking() {
        Run.ok("erase", file, "-c", "items", "a1", "--yes");
        assertThat(Run.ok("log", file)).contains("\"b1\"").doesNotContain("\"a1\"");
    }

    @Test
    void aDryRunRepairsNothingAndYesRepairsWithoutAsking() throws IOException {
        Run.ok("put", file, "k", "1");
        Disk.deleteTree(StoreDirectory.beside(file).log());
        assertThat(Run.ok("repair", file, "--dry-run")).contains("gap");
        assertThat(Run.of("get", file, "k").exit()).isEqualTo(6);
        assertThat(Run.atTerminal("n\n", "repair", file, "--yes").err())
                .contains("repaired")
                .doesNotContain("[y/N]");
        assertThat(Run.ok("get", file, "k")).isEqualTo("1\n");
    }

    @Test
    void serveListensOnThePortNamedAndReadOnlyRefusesWrites() throws Exception {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        try (ChildJvm server = Spawned.start("serve", file, "--port", port, "--read-only")) {
            String url = server.readLine();
            assertThat(URI.create(url)).hasPort(port);
            assertThat(Spawned.request(url, "{\"op\":\"get\",\"key\":\"items\"}"))
                    .contains("a1");
            assertThat(Spawned.request(url, "{\"op\":\"put\",\"key\":\"k\",\"value\":1}"))
                    .contains("\"ok\":false", "read-only");
        }
        assertThat(Run.of("get", file, "k").exit()).isEqualTo(3);
    }

    @Test
    void probeMakesAsManyWritesAsItIsTold() {
        assertThat(Run.ok("probe", directory, "--processes", "2", "--writes", "3"))
                .isEqualTo("6 of 6 writes survived\n");
    }

    /** Saves a copy from before a record was added, and returns the file as it is once that save is taken in. */
    private String addAndSaveWithout(String key) throws IOException {
        Run.ok("put", file, "-c", "items", key, "{}");
        Files.writeString(file, ADOPTED.replace("\"n\":1", "\"n\":\"saved\""));
        Run.ok("compact", file);
        return Files.readString(file);
    }

    private static void await(Callable<Boolean> condition) throws Exception {
        for (Patience patience = new Patience(Duration.ofSeconds(60)); !condition.call(); Thread.sleep(10)) {
            assertThat(patience.pause()).as("still within a minute").isTrue();
        }
    }
}
