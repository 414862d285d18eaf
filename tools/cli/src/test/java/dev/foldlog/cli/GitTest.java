package dev.foldlog.cli;

import static dev.foldlog.cli.Task.A;
import static dev.foldlog.cli.Task.B;
import static dev.foldlog.cli.Task.C;
import static dev.foldlog.cli.Task.D;
import static dev.foldlog.cli.Task.E;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.cli.SharedFile.Setup;
import dev.foldlog.testing.ChildJvm;
import dev.foldlog.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A store in a work tree, with real git. */
class GitTest {
    @TempDir
    Path directory;

    @TempDir
    Path home;

    @BeforeEach
    void createRepository() throws IOException {
        Programs.require("git");
        git("init", "-b", "main");
        git("config", "user.name", "Tester");
        git("config", "user.email", "tester@example.org");
    }

    @ParameterizedTest
    @EnumSource
    void aCheckoutBecomesTheStateInOneTransactionByGit(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            commit(file);
            git("checkout", "-b", "other");
            file.put(B.with(1));
            file.delete(C);
            file.put(D);
            commit(file);

            git("checkout", "main");
            assertThat(file.listed()).containsExactly(A, B, C);
            file.assertSettlesAt(List.of(A, B, C));
            assertClean(file);
            List<String> byGit = file.ok("log", "--actor", "git").lines().toList();
            assertThat(byGit).hasSize(3);
            assertThat(byGit.stream()
                            .map(line -> line.substring(0, line.indexOf(',')))
                            .distinct())
                    .as("their seqs")
                    .hasSize(1);

            git("checkout", "other");
            file.assertSettlesAt(List.of(A, B.with(1), D));
            assertClean(file);
        }
    }

    @Test
    void anEditOfACheckoutThatNobodyHasSeenYetStaysOnItsBranch() throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, Setup.JSON)) {
            commit(file);
            git("checkout", "-b", "other");
            file.put(D);
            commit(file);

            git("checkout", "main");
            Thread.sleep(20);
            Files.writeString(file.path, file.render(A, B.with(1), C));
            file.assertSettlesAt(List.of(A, B.with(1), C));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aStashAndAHardResetAreNotUndone(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            commit(file);
            file.put(B.with(1));
            file.put(D);

            git("stash");
            file.idle();
            file.assertSettlesAt(List.of(A, B, C));
            assertClean(file);

            git("stash", "pop");
            file.assertSettlesAt(List.of(A, B.with(1), C, D));

            git("reset", "--hard");
            file.assertSettlesAt(List.of(A, B, C));
            assertClean(file);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "TDL"})
    void unpublishedWritesGoOnTopOfGitsVersion(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            commit(file);
            file.put(D);
            file.append(E);
            file.append(B.with(1));
            git("reset", "--hard");
            file.assertSettlesAt(List.of(A, B.with(1), C, E));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "TDL"})
    void aStaleCopyIsNotGitsJustBecauseItEqualsTheCommit(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            commit(file);
            file.put(D);
            file.save(A, B, C);
            file.assertSettlesAt(List.of(A, B, C, D), "d");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aMergeConflictStaysUntilItIsResolved(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            commit(file);
            git("checkout", "-b", "other");
            file.put(B.with(1));
            commit(file);
            git("checkout", "main");
            file.put(B.with(2));
            commit(file);

            assertThatThrownBy(() -> git("merge", "other")).hasMessageContaining("CONFLICT");
            String conflicted = file.text();
            file.append(D);
            file.idle();
            Run compact = file.run("compact");
            assertThat(file.text()).contains("<<<<<<<").isEqualTo(conflicted);
            assertThat(compact.exit()).isEqualTo(4);

            file.save(A, B.with(3), C);
            file.assertSettlesAt(List.of(A, B.with(3), C, D));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "TDL"})
    void theLogIgnoresItselfEvenInAStoreThatDidNot(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            git("add", "-A");
            assertThat(git("ls-files")).isEqualTo(file.path.getFileName() + "\n");

            Files.delete(file.logDirectory().resolve(".gitignore"));
            file.put(D);
            git("add", "-A");
            assertThat(git("ls-files")).isEqualTo(file.path.getFileName() + "\n");
        }
    }

    @Test
    void noProgramThatTheRepositoryNamesIsRun() throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, Setup.JSON)) {
            commit(file);
            Path hooks = Files.createDirectory(home.resolve("hooks"));
            for (String hook : List.of("post-index-change", "post-checkout", "reference-transaction")) {
                noting(hooks.resolve(hook), "true");
            }
            git("config", "core.hooksPath", hooks);
            git("config", "core.fsmonitor", noting(home.resolve("fsmonitor"), "false"));
            git("config", "filter.noting.clean", noting(home.resolve("clean"), "cat"));
            git("config", "filter.noting.smudge", noting(home.resolve("smudge"), "cat"));
            Files.writeString(directory.resolve(".gitattributes"), "db.json filter=noting\n");
            file.put(D);
            assertThat(home.resolve("ran")).doesNotExist();

            git("reset", "--hard");
            assertThat(home.resolve("ran"))
                    .as("git itself runs them")
                    .content()
                    .contains("fsmonitor", "smudge", "post-index-change");
            Files.delete(home.resolve("ran"));

            file.ok("status");
            file.assertSettlesAt(List.of(A, B, C));
            file.save(A.with(1), B, C);
            file.put(E);
            file.assertSettlesAt(List.of(A.with(1), B, C, E));
            assertThat(home.resolve("ran")).doesNotExist();
        }
    }

    @Test
    void gitIsNotRunWhereThereIsNoRepository() throws Exception {
        try (SharedFile file = SharedFile.keyed(home, Setup.JSON)) {
            Path programs = Files.createDirectory(home.resolve("bin"));
            noting(programs.resolve("git"), "false");
            file.save(A, C);
            try (ChildJvm compact = ChildJvm.startUnder(
                    List.of("env", "PATH=" + programs), List.of(), Main.class, "compact", file.path)) {
                compact.finish();
            }
            assertThat(home.resolve("ran")).doesNotExist();
            file.assertSettlesAt(List.of(A, C));
        }
    }

    /** Writes a program that adds its name to the file {@code ran}. */
    private Path noting(Path program, String command) throws IOException {
        Files.writeString(program, "#!/bin/sh\necho \"$0\" >>'%s'\n%s\n".formatted(home.resolve("ran"), command));
        return Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
    }

    private void commit(SharedFile file) throws IOException {
        git("add", file.path);
        git("commit", "-m", "Save the tasks");
    }

    private void assertClean(SharedFile file) throws IOException {
        assertThat(git("status", "--porcelain", file.path)).isEmpty();
    }

    /** Runs git with none of the user's or the machine's settings. */
    private String git(Object... arguments) throws IOException {
        List<Object> command = new ArrayList<>(List.of(
                "env",
                "-i",
                "PATH=" + System.getenv("PATH"),
                "HOME=" + home,
                "GIT_CONFIG_GLOBAL=/dev/null",
                "GIT_CONFIG_NOSYSTEM=1",
                "git",
                "-C",
                directory));
        Collections.addAll(command, arguments);
        return Programs.output(command.toArray());
    }
}
