package dev.foldlog.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.log.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandLineTest {
    @TempDir
    Path directory;

    private Path file;

    @BeforeEach
    void writeFile() throws IOException {
        file = Files.writeString(
                directory.resolve("mail.json"), "{\"version\":1,\"items\":[{\"id\":\"m1\",\"status\":\"new\"}]}\n");
    }

    @Test
    void initPrintsTheLayout() {
        assertThat(Run.ok("init", file)).contains("items: array of 1 record, keyed by id");
    }

    @Test
    void initDropsCommentsAndDuplicatesOnlyWhenToldTo() throws IOException {
        Files.writeString(file, "{\n  // why\n  \"a\": 1,\n  \"a\": 2\n}\n");
        Run.of("init", file).failed(2, "--drop-comments");
        Run.of("init", file, "--drop-comments").failed(2, "--duplicates");
        Run.ok("init", file, "--drop-comments", "--duplicates", "first");
        assertThat(file).hasContent("{\n  \"a\": 1\n}\n");
    }

    @Test
    void onceOthersAreDeclaredToLockTheirDeletionsApply() throws IOException {
        Run.ok("init", file, "--others-lock");
        Files.writeString(file, "{\"version\":1,\"items\":[]}\n");
        Run.ok("compact", file);
        assertThat(Run.ok("list", file, "-c", "items")).isEmpty();
    }

    @Test
    void eachWriteReachesTheFile() throws IOException {
        Run.ok(
                "put",
                file,
                "-c",
                "items",
                "m2",
                "@" + Files.writeString(directory.resolve("value"), "\uFEFF{\r\n\"n\": 1e-06}"));
        assertThat(Run.withInput("{\"status\":\"read\"}", "merge", file, "-c", "items", "m1", "-")
                        .exit())
                .isZero();
        Run.ok("patch", file, "-c", "items", "m1", "[{\"op\":\"add\",\"path\":\"/x\",\"value\":1.10}]");
        assertThat(Run.ok("increment", file, "stats", "/sent", "-2")).isEqualTo("-2\n");
        Run.ok("delete", file, "version");
        assertThat(file)
                .hasContent(
                        "{\"items\":[{\"id\":\"m1\",\"status\":\"read\",\"x\":1.10},{\"id\":\"m2\",\"n\":1e-06}],\"stats\":{\"sent\":-2}}");
        assertThat(Run.ok("export", file)).isEqualTo(Files.readString(file));
        assertThat(Run.ok("verify", file)).startsWith("ok: 6 transactions");
    }

    @Test
    void readsGiveJsonLinesAndThePast() {
        Run.ok("put", file, "-c", "items", "m1", "{\"status\":7}", "--actor", "mailer", "--note", "why");
        assertThat(Run.ok("list", file, "-c", "items", "--where", "status=7"))
                .isEqualTo("{\"key\":\"m1\",\"value\":{\"id\":\"m1\",\"status\":7},\"version\":2}\n");
        assertThat(Run.ok("get", file, "-c", "items", "m1", "--at", "1"))
                .isEqualTo("{\"id\":\"m1\",\"status\":\"new\"}\n");
        assertThat(Run.ok("log", file, "--actor", "mailer"))
                .hasLineCount(1)
                .contains("\"op\":\"put\",\"collection\":\"items\",\"key\":\"m1\"", "\"note\":\"why\"");
    }

    @Test
    void noPublishLeavesTheFileToCompact() throws IOException {
        Run.ok("put", file, "late", "1", "--no-publish");
        assertThat(Run.ok("status", file)).contains("1 transaction behind");
        Run.ok("rebuild", file + ".foldlog", "--out", directory.resolve("rebuilt.json"));
        assertThat(Files.readString(file)).doesNotContain("late");
        Run.ok("compact", file);
        assertThat(file).hasSameBinaryContentAs(directory.resolve("rebuilt.json"));
    }

    @Test
    void eachErrorHasItsExitCodeAndOneLine() {
        Run.of("put", file, "k", "text").failed(2, "not valid JSON", "quotes");
        Run.of("put", file, "k").failed(2, "VALUE", "foldlog put --help");
        Run.of("putt", file).failed(2, "did you mean put");
        Run.of("get", file, "nothing").failed(3, "no record \"nothing\"");
        Run.of("get", directory.resolve("none.json"), "k").failed(3, "no store");
        assertThat(Path.of(file + ".foldlog")).doesNotExist();
        Run.of("put", file, "version", "2", "--if-absent").failed(4, "already exists");
        Run.of("get", file, "version", "--at", "9").failed(3, "no seq 9");
        Run.of("delete", file, "nothing").failed(0, "nothing was deleted");
    }

    @Test
    void usersTextCannotSteerATerminal() {
        String escape = Character.toString(0x1b);
        String introducer = Character.toString(0x9b);
        Run.ok("put", file, escape + "[2J", "\"" + introducer + "\"", "--actor", escape);
        for (String command : List.of("list", "log")) {
            assertThat(Run.atTerminal("", command, file).out())
                    .contains("KEY", "\\u001b[2J")
                    .doesNotContain(escape, introducer);
        }
    }

    @Test
    void pipeRepliesInOrderAndGoesOnAfterABadLine() {
        Run run = Run.withInput("""
            {"op":"put","key":"m2","value":{"status":"new"}}\r
            {"op":"get","key":"m2"}

            {"op":"put","key":"m2","value":{},"ifVersion":1}
            nonsense
            {"op":"increment","key":"m2","path":"/n","id":"once"}
            {"op":"increment","key":"m2","path":"/n","id":"once"}
            {"op":"txn","ops":[{"op":"check","key":"m2","ifVersion":3},{"op":"delete","key":"m1"}]}
            {"op":"list","where":{"status":"new"}}
            {"op":"publish"}""", "pipe", file, "-c", "items");
        assertThat(run.out().lines().map(line -> line.replaceAll("(\"message\":\".{6}).*", "$1")))
                .containsExactly(
                        "{\"ok\":true,\"seq\":2}",
                        "{\"ok\":true,\"value\":{\"id\":\"m2\",\"status\":\"new\"},\"version\":2}",
                        "{\"ok\":false,\"error\":\"conflict\",\"message\":\"\\\"m2\\\"",
                        "{\"ok\":false,\"error\":\"invalid\",\"message\":\"line 5",
                        "{\"ok\":true,\"seq\":3,\"value\":1}",
                        "{\"ok\":true,\"seq\":3,\"value\":1}",
                        "{\"ok\":true,\"seq\":4}",
                        "{\"ok\":true,\"seq\":4,\"items\":[{\"key\":\"m2\",\"value\":{\"id\":\"m2\",\"status\":\"new\",\"n\":1},\"version\":3}]}",
                        "{\"ok\":true,\"seq\":4}");
        assertThat(run.exit()).isEqualTo(2);
    }

    @Test
    void aMissingRecordFailsOnlyAStrictPipe() {
        String request = "{\"op\":\"get\",\"key\":\"none\"}";
        assertThat(Run.withInput(request, "pipe", file).exit()).isZero();
        assertThat(Run.withInput(request, "pipe", file, "--strict").exit()).isEqualTo(3);
    }

    @Test
    void everyCommandHasHelpWithAnExample() {
        assertThat(Commands.all().getSubcommands().keySet())
                .isNotEmpty()
                .allSatisfy(name -> assertThat(Run.ok(name, "--help")).contains("Examples:", "  foldlog " + name));
    }

    @Test
    void readsShowAnEditAndTheHistorySaysThatItIsWaiting() throws IOException {
        Run.ok("init", file);
        Files.writeString(file, "{\"version\":2,\"items\":[]}");
        assertThat(Run.of("get", file, "version").out()).isEqualTo("2\n");
        Run.of("log", file).failed(0, "edited by another program");
        assertThat(Run.of("verify", file).exit()).isEqualTo(4);
        Run.ok("compact", file);
        assertThat(Run.of("get", file, "version")).isEqualTo(new Run(0, "2\n", ""));
        assertThat(Run.ok("conflicts", file)).contains("\"key\":\"m1\"", "\"deleted\":true");
        Run.ok("conflicts", file, "--accept", "m1");
        assertThat(Run.ok("list", file, "-c", "items")).isEmpty();
    }

    @Test
    void aFormatCanBeNamedAndConverted() {
        Path state = directory.resolve("state");
        Run.ok("put", state, "--format", "tdl", "-c", "INSTALLER", "make", "{\"-n\":1}");
        assertThat(state).hasContent("INSTALLER -name make -n 1");
        assertThat(Run.ok("export", state, "--format", "json"))
                .isEqualToIgnoringWhitespace("{\"INSTALLER\":[{\"-name\":\"make\",\"-n\":\"1\"}]}");
        Run.of("list", state).failed(2, "-c INSTALLER");
        Run.of("export", file, "--format", "tdl").failed(2, "TDL cannot hold");
    }

    @Test
    void repairShowsItsPlanAndAsksAtATerminal() throws IOException {
        Run.ok("put", file, "k", "1");
        Disk.deleteTree(Path.of(file + ".foldlog", "log"));
        Run.of("get", file, "k").failed(6, "foldlog repair");
        assertThat(Run.atTerminal("n\n", "repair", file).out()).contains("record a gap at seqs 1 to 2");
        assertThat(Run.of("get", file, "k").exit()).isEqualTo(6);
        Run.ok("repair", file);
        assertThat(Run.ok("get", file, "k")).isEqualTo("1\n");
        Run.of("verify", file).failed(6, "repaired gap");
    }
}
