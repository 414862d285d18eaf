package dev.foldlog.cli;

import static dev.foldlog.cli.Task.A;
import static dev.foldlog.cli.Task.B;
import static dev.foldlog.cli.Task.C;
import static dev.foldlog.cli.Task.D;
import static dev.foldlog.cli.Task.E;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.cli.SharedFile.Setup;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What becomes of a file that does not parse, is damaged, or is missing. */
class BrokenSaveTest {
    private static final Task EDITED = A.with("buy some bread");

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource
    void aSaveWithATypoStaysWhileWritesGoOnAndAppliesOnceMended(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            String broken = saveWithTypo(file, setup);
            String place = "line " + (setup.tdl() ? 2 : 5) + ", column \\d+";
            file.append(D);
            Run write = file.run("put", "-c", "tasks", E.id(), file.json(E));
            file.idle();
            assertThat(file.text()).isEqualTo(broken);
            assertThat(write.exit()).as(write.err()).isZero();
            assertThat(write.err()).containsPattern(place);
            if (setup.piped()) {
                assertThat(file.pipeWarnings()).containsPattern(place);
            }
            assertThat(file.listed()).containsExactly(A, B, C, D, E);
            assertThat(file.ok("status", "--json"))
                    .contains("\"fileState\":\"unreadable\"", "\"fileProblem\":")
                    .containsPattern(place);
            assertThat(file.ok("status")).containsPattern(place);

            file.save(EDITED, B, C);
            file.assertSettlesAt(List.of(EDITED, B, C, D, E));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "JSON_WITH_PIPE", "TDL"})
    void onlyAForcedCompactReplacesASaveWithATypo(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            String broken = saveWithTypo(file, setup);
            assertThat(file.run("compact").exit()).isEqualTo(4);
            assertThat(file.text()).isEqualTo(broken);
            file.ok("compact", "--force");
            assertRestoredAndKept(file, broken);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "JSON_WITH_PIPE", "TDL"})
    void aSaveWithATypoIsReplacedOnceStillForTenMinutes(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            String broken = saveWithTypo(file, setup);
            backdate(file, Duration.ofMinutes(9));
            assertThat(file.run("compact").exit()).isEqualTo(4);
            assertThat(file.text()).isEqualTo(broken);
            backdate(file, Duration.ofMinutes(11));
            file.ok("compact");
            assertRestoredAndKept(file, broken);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "TDL"})
    void conflictMarkersStayHoweverOldUntilACompactIsForced(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            String conflicted =
                    file.render(A, B, C).replaceFirst("(?m)^.*rent.*\n", "<<<<<<< HEAD\n$0=======\n>>>>>>> other\n");
            Files.writeString(file.path, conflicted);
            backdate(file, Duration.ofDays(30));
            assertThat(file.run("compact").exit()).isEqualTo(4);
            assertThat(file.text()).isEqualTo(conflicted);
            file.ok("compact", "--force");
            assertRestoredAndKept(file, conflicted);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "JSON_WITH_PIPE", "TDL"})
    void plainDamageIsRestoredAndItsVeryInodeIsKept(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            String whole = file.text();
            String cutShort = whole.substring(0, whole.indexOf("the rent"));
            String zeros = "\0".repeat(whole.length());
            for (String damaged : setup.tdl() ? List.of(cutShort, zeros) : List.of("", cutShort, zeros, "null")) {
                Files.writeString(file.path, damaged);
                // A second name for the inode, whose number could otherwise be used again.
                Path inode = Files.createLink(directory.resolve("inode"), file.path);
                backdate(file, Duration.ofSeconds(5));
                awaitCompacted(file, A, B, C);
                assertThat(file.kept()).anySatisfy(copy -> {
                    assertThat(copy.getFileName().toString()).matches("db\\.corrupt\\..+\\.(json|tdl)");
                    assertThat(Files.isSameFile(copy, inode))
                            .as("the same inode")
                            .isTrue();
                });
                Files.delete(inode);
            }
            file.assertSettlesAt(List.of(A, B, C));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSlowSaveInPlaceIsTakenInAfterTheFileWasRestored(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            String text = file.render(EDITED, B, C);
            int half = text.indexOf("the rent");
            try (OutputStream slow = Files.newOutputStream(file.path)) {
                slow.write(text.substring(0, half).getBytes(UTF_8));
                awaitCompacted(file, A, B, C);
                file.put(D);
                slow.write(text.substring(half).getBytes(UTF_8));
            }
            awaitCompacted(file, EDITED, B, C, D);
            assertThat(file.listed()).containsExactly(EDITED, B, C, D);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "JSON_WITH_PIPE", "TDL"})
    void aMissingFileComesBackOnlyWithAWriteOrACompact(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            Files.delete(file.path);
            file.idle();
            assertThat(file.listed()).containsExactly(A, B, C);
            assertThat(file.path).doesNotExist();
            file.ok("compact");
            assertThat(file.text()).isEqualTo(file.render(A, B, C));

            Files.delete(file.path);
            file.request(file.putRequest(D));
            SharedFile.await("the file is back", () -> Files.exists(file.path));
            file.assertSettlesAt(List.of(A, B, C, D));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "JSON_WITH_PIPE", "TDL"})
    void removingTheFileInsideALockIsAReset(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            file.ok("lock", "--", "rm", file.path);
            file.idle();
            assertThat(Task.in(file.ok("export"))).isEmpty();
            assertThat(file.path).doesNotExist();
            file.put(D);
            file.assertSettlesAt(List.of(D));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "JSON_WITH_PIPE", "TDL"})
    void aPublishThatWouldChangeNoByteLeavesTheFileAlone(Setup setup) throws Exception {
        try (SharedFile file = SharedFile.keyed(directory, setup)) {
            file.save(EDITED, B, C);
            Path inode = Files.createLink(directory.resolve("inode"), file.path);
            FileTime saved = Files.getLastModifiedTime(file.path);
            file.ok("compact");
            file.put(B);
            file.write("{'op':'txn','ops':[%s,{'op':'delete','collection':'tasks','key':'d'}]}"
                    .formatted(file.putRequest(D)));
            assertThat(Files.isSameFile(file.path, inode)).as("the same inode").isTrue();
            assertThat(Files.getLastModifiedTime(file.path)).isEqualTo(saved);
            assertThat(file.ok("status", "--json")).contains("\"fileState\":\"current\"");
        }
    }

    /** Saves an edit of A, with a missing comma or a stray substitution on the line of B. */
    private static String saveWithTypo(SharedFile file, Setup setup) throws IOException {
        String whole = file.render(EDITED, B, C);
        String broken = setup.tdl() ? whole.replace("{pay the rent}", "$rent") : whole.replace("rent\",", "rent\"");
        Files.writeString(file.path, broken);
        return broken;
    }

    private static void backdate(SharedFile file, Duration age) throws IOException {
        Files.setLastModifiedTime(file.path, FileTime.from(Instant.now().minus(age)));
    }

    private static void awaitCompacted(SharedFile file, Task... tasks) throws Exception {
        SharedFile.await(
                "the file holds " + List.of(tasks),
                () -> file.run("compact").exit() == 0 && Task.in(file.text()).equals(List.of(tasks)));
    }

    private static void assertRestoredAndKept(SharedFile file, String broken) throws IOException {
        assertThat(file.text()).isEqualTo(file.render(A, B, C));
        assertThat(file.kept())
                .singleElement()
                .satisfies(copy -> assertThat(copy).hasContent(broken));
        file.assertSettlesAt(List.of(A, B, C));
    }
}
