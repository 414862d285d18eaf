package dev.foldlog.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.log.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuditCommandsTest {
    @TempDir
    Path directory;

    private Path file;

    @BeforeEach
    void writeHistory() {
        file = directory.resolve("db.json");
        Run.ok("put", file, "-c", "users", "u1", "{\"name\":\"a\",\"n\":1}");
        Run.ok("merge", file, "-c", "users", "u1", "{\"n\":2}");
        Run.ok("put", file, "-c", "users", "u2", "{}");
    }

    @Test
    void aDiffIsColouredForAPersonAndAPatchForAProgram() {
        assertThat(Run.ok("diff", file, "2", "3")).isEqualTo("- /users/u1/n: 1\n+ /users/u1/n: 2\n");
        assertThat(Run.atTerminal("", "diff", file, "3").out()).contains("+ /users/u2: {}");
        assertThat(Run.ok("diff", file, "2", "3", "--json"))
                .isEqualTo("[{\"op\":\"replace\",\"path\":\"/users/u1/n\",\"value\":2}]\n");
        Run.ok("revert", file, "-c", "users", "--to", "2", "u1");
        assertThat(Run.ok("diff", file, "2")).isEqualTo("+ /users/u2: {}\n");
    }

    @Test
    void aTimeWithoutAZoneSaysWhichWasAssumed() {
        Run.of("get", file, "users", "--at", "2999-01-01T10:00").failed(0, "names no zone");
        assertThat(Run.of("log", file, "--to", "2999-01-01T10:00+02:00").err()).isEmpty();
        Run.of("export", file, "--at", "2000-01-01T00:00Z").failed(3, "starts after");
    }

    @Test
    void destroyingHistoryNeedsAYesAndFailsOnlyAStrictVerify() {
        String anchor = Run.ok("anchor", file).strip();
        Run.of("erase", file, "-c", "users", "u1").failed(2, "--yes");
        Run.of("prune", file, "--before", "3").failed(2, "--yes");
        assertThat(Run.atTerminal("y\n", "erase", file, "-c", "users", "u1").err())
                .contains("3 transactions", "backups");
        Run.ok("prune", file, "--before", "3", "--yes");
        assertThat(Run.ok("verify", file, "--anchor", anchor))
                .contains(
                        "anchor at seq 4 holds", "erased a record from seqs [2,3,5]", "pruned the history up to seq 2");
        Run.of("verify", file, "--strict").failed(6, "erased");
        Run.of("log", file, "--from", "1").failed(3, "pruned");
        Run.of("log", file).failed(0, "pruned");
    }

    @Test
    void aBackupIsReadRebuiltAndRestoredWithoutOverwritingAnything() throws IOException {
        Path backup = directory.resolve("db.backup");
        String anchor = Run.ok("backup", file, backup).strip();
        String content = Files.readString(file);
        Run.of("backup", file, backup).failed(2, "--force");
        Run.ok("delete", file, "-c", "users", "u2");
        assertThat(Run.ok("export", backup)).isEqualTo(content);
        Run.ok("verify", backup, "--anchor", anchor);
        Run.of("rebuild", backup, "--out", file).failed(2, "--force");
        Run.of("restore", backup, file).failed(2, "--force");
        Run.of("restore", backup, file, "--force").failed(0, "db.json.replaced-");
        assertThat(Disk.list(file.getParent()))
                .filteredOn(path -> path.getFileName().toString().contains(".replaced-"))
                .singleElement()
                .satisfies(aside -> assertThat(aside.resolve(".gitignore")).hasContent("*"));
        Run.of("prune", file, "--before", "500", "--yes").failed(3, "no seq 500");
        assertThat(Run.of("init", file, "--key", "usres=id").err()).contains("there is no usres yet");
        assertThat(file).hasContent(content);
        Run.ok("put", file, "k", "1");
        Run.ok("verify", file, "--anchor", anchor);
    }
}
