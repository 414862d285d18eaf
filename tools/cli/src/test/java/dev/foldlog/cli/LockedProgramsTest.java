package dev.foldlog.cli;

import static dev.foldlog.cli.Task.A;
import static dev.foldlog.cli.Task.B;
import static dev.foldlog.cli.Task.C;
import static dev.foldlog.cli.Task.D;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.Store;
import dev.foldlog.StoreOptions;
import dev.foldlog.cli.SharedFile.Setup;
import dev.foldlog.error.ConflictException;
import dev.foldlog.testing.ChildJvm;
import dev.foldlog.testing.Programs;
import dev.foldlog.testing.Soak;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Programs that take {@code FILE.lock}, or run under it, are serializable with foldlog's writers. */
class LockedProgramsTest {
    private static final String INCREMENT = "{'op':'increment','key':'n','path':''}";

    /** Adds 1 a hundred times, each under a lock that it takes with O_EXCL. */
    private static final String OLD_PROGRAM = """
        const fs = require('fs'), file = process.argv[1], lock = file + '.lock';
        const sleep = millis => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, millis);
        console.log('ready');
        for (let added = 0; added < 100; sleep(2)) {
          try {
            fs.writeFileSync(lock, String(process.pid), {flag: 'wx'});
          } catch (e) {
            if (e.code === 'EEXIST') continue;
            throw e;
          }
          const data = JSON.parse(fs.readFileSync(file));
          data.n++;
          fs.writeFileSync(file, JSON.stringify(data));
          fs.unlinkSync(lock);
          added++;
        }
        """;

    @TempDir
    Path directory;

    @Test
    @Tag("soak")
    void anOldProgramAndAPipeThatEachAdd100EndAt200() throws Exception {
        for (int round = 0; round < Soak.rounds(2, 10); round++) {
            try (SharedFile file =
                    counter(Files.createDirectory(directory.resolve("round" + round)), Setup.JSON_WITH_PIPE)) {
                Process old = startOldProgram(file);
                try {
                    file.write(Collections.nCopies(100, INCREMENT).toArray(String[]::new));
                    assertCountEndsAt(200, file, old);
                } finally {
                    old.destroyForcibly();
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "JSON_WITH_PIPE"})
    void anOldProgramGetsItsTurnsBesideAWriterThatNeverRests(Setup setup) throws Exception {
        try (SharedFile file = counter(directory, setup)) {
            Process old = startOldProgram(file);
            try {
                int added = 0;
                for (Instant end = Instant.now().plusSeconds(60); old.isAlive(); added += 20) {
                    assertThat(Instant.now()).as("the old program is starved").isBefore(end);
                    file.write(Collections.nCopies(20, INCREMENT).toArray(String[]::new));
                }
                assertCountEndsAt(added + 100, file, old);
            } finally {
                old.destroyForcibly();
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void whereOthersLockAWriteWaitsForThemAndIsInTheFileWhenItReplies(Setup setup) throws Exception {
        Process holder = new ProcessBuilder("sleep", "120").start();
        try (SharedFile file = SharedFile.keyed(directory, setup, "--others-lock")) {
            file.put(B.with(1));
            Path lock = Files.writeString(Path.of(file.path + ".lock"), Long.toString(holder.pid()));
            CompletableFuture<List<String>> reply =
                    CompletableFuture.supplyAsync(() -> file.request(file.putRequest(D)));
            Thread.sleep(300);
            assertThat(reply).isNotDone();
            assertThat(file.listed()).doesNotContain(D);

            file.save(A, B);
            Files.delete(lock);
            assertThat(reply.get(30, TimeUnit.SECONDS))
                    .singleElement()
                    .asString()
                    .startsWith("{\"ok\":true");
            assertThat(Task.in(file.text())).containsExactly(A, B, D);
            file.assertSettlesAt(List.of(A, B, D));
        } finally {
            holder.destroyForcibly();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "JSON_WITH_PIPE", "TDL"})
    void aFieldThatTheLogChangedDuringAJobKeepsItsValueAndTheJobExitsWith4(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup);
                ChildJvm job = startJob(file, file.render(A.with(5), B.with(7)))) {
            file.append(B.with(1));
            job.send("go");
            assertThat(job.awaitExit()).as(job.errors()).isEqualTo(4);
            file.assertSettlesAt(List.of(A.with(5), B.with(1)), "b");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "JSON_WITH_PIPE"})
    void anIncrementDuringAJobThatAlsoAddsOneIsNotLostInSilence(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.holding(directory, setup, "{\"n\":0}");
                ChildJvm job = startJob(file, "{\"n\":1}")) {
            assertThat(file.ok("increment", "n", "", "--no-publish")).isEqualTo("1\n");
            job.send("go");
            assertThat(job.awaitExit()).as(job.errors()).isEqualTo(4);
            assertThat(file.ok("get", "n")).isEqualTo("1\n");
            assertThat(file.conflicts()).containsExactly("n");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "JSON_WITH_PIPE"})
    void anExclusiveJobMakesWritersWait(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.holding(directory, setup, "{\"n\":0}");
                ChildJvm job = startJob(file, "{\"n\":1}", "--exclusive")) {
            assertThat(file.run("increment", "n", "", "--no-publish", "--timeout", 0)
                            .exit())
                    .isEqualTo(5);
            CompletableFuture<List<String>> reply = CompletableFuture.supplyAsync(() -> file.request(INCREMENT));
            Thread.sleep(300);
            assertThat(reply).isNotDone();
            job.send("go");
            job.finish();
            assertThat(reply.get(30, TimeUnit.SECONDS))
                    .singleElement()
                    .asString()
                    .contains("\"value\":2");
            assertThat(file.conflicts()).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "JSON_WITH_PIPE", "TDL"})
    void aFailedJobDeletesNothing(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            Path partial = Files.writeString(directory.resolve("partial"), file.render(A));
            Run job = file.run("lock", "--", "sh", "-c", "cp \"$0\" \"$1\"; sleep 0.3; exit 7", partial, file.path);
            assertThat(job.exit()).as(job.err()).isEqualTo(7);
            file.assertSettlesAt(List.of(A, B, C), "b", "c");
        }
    }

    @Test
    void aJobThatLeavesAFileThatDoesNotParseExitsWith2() throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, Setup.JSON)) {
            Run job = file.run("lock", "--", "sh", "-c", "echo '{\"a\": 1 \"b\": 2}' >\"$0\"", file.path);
            assertThat(job.exit()).as(job.err()).isEqualTo(2);
            assertThat(file.listed()).containsExactly(A, B, C);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "TDL"})
    void aFieldThatTheLogChangedDuringWithLockKeepsItsValue(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup);
                Store store = Store.open(file.path, StoreOptions.defaults().onWarning(warning -> {}))) {
            try {
                store.withLock("job", () -> {
                    CompletableFuture.runAsync(() -> store.collection("tasks", byte[].class)
                                    .put("b", file.json(B.with(1)).getBytes(UTF_8)))
                            .join();
                    return Files.writeString(file.path, file.render(A.with(5), B.with(7)));
                });
            } catch (ConflictException reported) {
                // Whether or not the caller is told this way, the outcome must be the same.
            }
            file.assertSettlesAt(List.of(A.with(5), B.with(1)), "b");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "TDL"})
    void anotherThreadsPublishDoesNotTrustTheFileOfAJobThatThenThrows(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup);
                Store store = Store.open(file.path, StoreOptions.defaults().onWarning(warning -> {}))) {
            Thread publisher = new Thread(store::publish);
            assertThatThrownBy(() -> store.withLock("job", () -> {
                        file.save(A);
                        publisher.start();
                        // It may return at once, or wait for the job.
                        publisher.join(500);
                        throw new IOException("half done");
                    }))
                    .hasMessage("half done");
            publisher.join();
            file.assertSettlesAt(List.of(A, B, C), "b", "c");
        }
    }

    private static SharedFile counter(Path directory, Setup setup) throws IOException {
        Programs.require("node");
        return SharedFile.holding(directory, setup, "{\"n\":0}", "--others-lock");
    }

    private static Process startOldProgram(SharedFile file) throws IOException {
        Process old = new ProcessBuilder("node", "-e", OLD_PROGRAM, file.path.toString())
                .redirectErrorStream(true)
                .start();
        assertThat(old.inputReader(UTF_8).readLine()).isEqualTo("ready");
        return old;
    }

    private static void assertCountEndsAt(int count, SharedFile file, Process old) throws Exception {
        assertThat(old.waitFor(60, TimeUnit.SECONDS))
                .as("the old program has ended")
                .isTrue();
        assertThat(old.inputReader(UTF_8).lines()).as("its errors").isEmpty();
        file.write();
        assertThat(file.text()).isEqualTo("{\"n\":" + count + "}");
        assertThat(file.ok("get", "n")).isEqualTo(count + "\n");
        assertThat(file.conflicts()).isEmpty();
        file.ok("verify");
    }

    /** Starts a job under {@code foldlog lock}, which saves {@code text} once it is sent a line. */
    private static ChildJvm startJob(SharedFile file, String text, String... options) {
        List<Object> arguments = new ArrayList<>(List.of("lock", file.path));
        Collections.addAll(arguments, options);
        Collections.addAll(
                arguments, "--", "sh", "-c", "echo locked; read go; printf %s \"$0\" >\"$1\"", text, file.path);
        ChildJvm job = ChildJvm.start(Main.class, arguments.toArray());
        assertThat(job.readLine()).isEqualTo("locked");
        return job;
    }
}
