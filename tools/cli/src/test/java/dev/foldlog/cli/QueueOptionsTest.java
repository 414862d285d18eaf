package dev.foldlog.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.format.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueueOptionsTest {
    @TempDir
    Path directory;

    private Path file;

    @BeforeEach
    void enqueueThree() throws IOException {
        file = Files.writeString(
                directory.resolve("jobs.json"),
                "{\"a\":{\"due\":\"no\"},\"b\":{\"due\":\"yes\"},\"c\":{\"due\":\"no\"}}");
    }

    @Test
    void aClaimTakesAtMostMaxAndWaitsForALeaseToRunOut() {
        assertThat(Run.ok("claim", file, "--max", "2", "--lease", "1h")).hasLineCount(2);
        assertThat(Run.ok("claim", file, "--lease", "1s")).contains("\"key\":\"c\"", "\"attempt\":1");
        assertThat(Run.ok("claim", file, "--wait", "20s")).contains("\"key\":\"c\"", "\"attempt\":2");
    }

    @Test
    void noClaimGetsAnItemDuringItsDelay() {
        Run.ok("enqueue", file, "{}", "--key", "d", "--delay", "1h");
        Run.ok("nack", file, claim(), "--delay", "1h");
        assertThat(Run.ok("claim", file, "--max", "9")).hasLineCount(2).contains("\"key\":\"b\"", "\"key\":\"c\"");
        assertThat(Run.ok("queue", file)).contains("\"delayed\":2");
    }

    @Test
    void aQueueOffersOnlyItemsThatMatchItsRuleAndOnlyAsOftenAsItsAttemptsAllow() {
        Run.ok("queue", file, "--ready", "due=yes", "--max-attempts", "1");
        Run.ok("nack", file, claim());
        assertThat(Run.ok("queue", file, "--dead")).hasLineCount(1).contains("\"key\":\"b\"");
        Run.of("claim", file).failed(3, "nothing to claim");
    }

    @Test
    void workKeepsEachItemThatIsDoneWithThePatch() {
        Run.ok("work", file, "--drain", "--keep", "{\"due\":\"done\"}", "--", "true");
        assertThat(Run.ok("list", file, "--where", "due=done")).hasLineCount(3);
    }

    private String claim() {
        return Json.literal(Run.ok("claim", file).strip()).require("receipt").text();
    }
}
