package dev.foldlog.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.cli.command.RequestCommand;
import dev.foldlog.cli.command.WriteCommand;
import dev.foldlog.internal.log.control.Control;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.testing.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The options that many commands have. Each test runs for every such command, so a new one is tested unasked. */
class SharedOptionsTest {
    @TempDir
    Path directory;

    @OnEachCommand(with = {"-h", "--help"})
    void helpDescribesTheCommandAndDoesNotRunIt(String command, String option) {
        assertThat(Run.ok(command, directory.resolve("db.json"), option)).startsWith("Usage: foldlog " + command);
        assertThat(directory).isEmptyDirectory();
    }

    @OnEachCommand(with = "--debug")
    void debugAddsTheStackTraceToAnError(String command, String option) throws Exception {
        Errand errand = new Errand(command, directory.resolve("missing/db.json"));
        assertThat(errand.run().err()).hasLineCount(1);
        assertThat(errand.run(option).err()).contains("\tat dev.foldlog.");
    }

    @OnEachCommand(with = {"-c", "--collection"})
    void onlyTheNamedCollectionIsReadOrWritten(String command, String option) throws Exception {
        Errand errand = Errand.prepare(command, directory);
        // A receipt names its collection, and these commands take the option only so that scripts can pass it to all.
        String named = Set.of("ack", "nack", "extend").contains(command) ? "left" : "right";

        String output = errand.ok(option, named);

        if (command.equals("erase")) {
            assertThat(errand.file).content().contains("\"of\":\"left\"", "\"right\":{}");
        } else {
            assertThat(output + errand.changes()).contains("right").doesNotContain("left");
        }
    }

    @OnEachCommand(
            with = {"--actor", "--note"},
            of = WriteCommand.class)
    void theHistoryNamesTheActorAndTheNote(String command, String option) throws Exception {
        Errand errand = Errand.prepare(command, directory);
        errand.ok(option, "given");
        assertThat(errand.changes()).contains("\"" + option.substring(2) + "\":\"given\"");
    }

    @OnEachCommand(with = "--timeout", of = WriteCommand.class)
    void theTimeoutEndsTheWaitForALock(String command, String option) throws Exception {
        Errand errand = Errand.prepare(command, directory);
        // This makes every write take the job lock. It fails on the store that repair gets, but repair takes it anyway.
        Run.of("init", errand.file, "--others-lock");
        long holder = ProcessHandle.current().parent().orElseThrow().pid();
        Files.writeString(errand.directory().jobLock(), holder + "\n");
        long startNanos = System.nanoTime();

        Run run = errand.run(option, "0.05");

        assertThat(run.out() + run.err()).contains("held by pid " + holder);
        assertThat(Duration.ofNanos(System.nanoTime() - startNanos)).isLessThan(LogOptions.TIMEOUT);
    }

    /**
     * A writer sets this mark when it ends a turn without waiting for an fsync, and FsyncTest shows with strace that it
     * then makes none. The fsyncs are not counted here, because publishing makes its own whatever the option says.
     */
    @OnEachCommand(with = "--no-sync")
    void noSyncAcknowledgesWithoutAnFsync(String command, String option) throws Exception {
        Errand plain = Errand.prepare(command, directory);
        Errand hasty = Errand.prepare(command, directory);
        plain.ok();
        hasty.ok(option);
        assertThat(lastUnsyncedAck(plain)).isZero();
        assertThat(lastUnsyncedAck(hasty)).isEqualTo(hasty.head());
    }

    @OnEachCommand(with = "--no-publish")
    void noPublishLeavesTheFileBehindTheLog(String command, String option) throws Exception {
        Errand plain = Errand.prepare(command, directory);
        Errand quiet = Errand.prepare(command, directory);
        plain.ok();
        quiet.ok(option);
        assertThat(plain.file).content().contains("late");
        assertThat(quiet.file).content().doesNotContain("late");
    }

    @OnEachCommand(with = "--format")
    void aStoreInAnotherFormatThanTheOneNamedIsRefused(String command, String option) throws Exception {
        Errand errand = Errand.prepare(command, directory);
        errand.run(option, "tdl").failed(2, command.equals("export") ? "TDL cannot hold" : "JSON, not TDL");
        errand.ok(option, "json");
    }

    @ParameterizedTest
    @CsvSource({"get, --format", "list, --format", "export, --format"})
    void aReaderParsesAFileWithoutALogInTheFormatNamed(String command, String option) throws Exception {
        Errand errand =
                new Errand(command, Files.writeString(directory.resolve("state"), "INSTALLER -name a -n seven\n"));
        assertThat(errand.run().exit()).isEqualTo(2);
        assertThat(command.equals("export") ? errand.ok(option, "tdl") : errand.ok(option, "tdl", "-c", "INSTALLER"))
                .contains("seven");
    }

    @OnEachCommand(with = "--id")
    void aRepeatedIdGetsTheFirstReplyAndWritesNothing(String command, String option) throws Exception {
        Errand errand = Errand.prepare(command, directory);
        String first = errand.ok(option, "once");
        Run.ok("put", errand.file, "-c", "right", "a", "{\"n\":5}");
        long head = errand.head();

        assertThat(errand.ok(option, "once")).isEqualTo(first);
        assertThat(errand.head()).isEqualTo(head);
    }

    @OnEachCommand(with = "--json", of = RequestCommand.class)
    void jsonPrintsTheReplyWithItsSeq(String command, String option) throws Exception {
        Errand errand = Errand.prepare(command, directory);
        assertThat(errand.ok(option)).startsWith("{\"ok\":true,\"seq\":" + errand.head());
    }

    @OnEachCommand(with = "--if-version")
    void ifVersionWritesOnlyAtThatVersion(String command, String option) throws Exception {
        Errand errand = Errand.prepare(command, directory);
        errand.run(option, 2).failed(4, "version");
        assertThat(errand.changes()).isEmpty();
        errand.ok(option, 3);
        assertThat(errand.changes()).contains("\"op\":\"" + command + "\"");
    }

    @OnEachCommand(with = "--if-absent")
    void ifAbsentLeavesARecordThatExists(String command, String option) throws Exception {
        Errand errand = Errand.prepare(command, directory);
        errand.run(option).failed(4, "already exists");
        assertThat(errand.changes()).isEmpty();
        assertThat(errand.run(option, "-c", "empty").exit()).isEqualTo(command.equals("patch") ? 3 : 0);
    }

    @OnEachCommand(with = "--exclusive")
    void onlyAnExclusiveJobMakesOtherWritersWait(String command, String option) throws Exception {
        assertThat(writeDuringJob(command).exit()).isZero();
        writeDuringJob(command, option).failed(5, "held by");
    }

    @OnEachCommand(with = "--stale-after")
    void aLockFromAnotherHostIsBrokenOnceItIsStale(String command, String option) throws Exception {
        Errand errand = Errand.prepare(command, directory);
        Files.writeString(
                errand.directory().jobLock(),
                "7\nhost=elsewhere\ntime=" + Instant.now().minusSeconds(600) + "\n");

        errand.run("--timeout", 0).failed(5, "elsewhere");
        errand.run(option, "5m").failed(0, "which is stale");
        assertThat(errand.file).content().contains("edited");
    }

    /** The job says that it has begun, and goes on until it is sent a line. */
    private Run writeDuringJob(String command, Object... options) {
        Path file = directory.resolve("db.json");
        List<Object> words = new ArrayList<>(List.of(command, file));
        words.addAll(List.of(options));
        String program = "echo begun; read line; true";
        words.addAll(command.equals("lock") ? List.of("--", "sh", "-c", program) : List.of());
        try (ChildJvm job = Spawned.withEditor(program, words.toArray())) {
            job.readLine();
            Run write = Run.of("increment", file, "n", "", "--timeout", "0.1", "--no-publish");
            job.send("");
            job.finish();
            return write;
        }
    }

    private static long lastUnsyncedAck(Errand errand) throws IOException {
        return Control.openForReading(errand.directory(), new Disk()).get(Control.Mark.UNSYNCED_ACK);
    }
}
