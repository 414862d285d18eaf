package dev.foldlog.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.format.json.Json;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueueCommandsTest {
    @TempDir
    Path directory;

    @Test
    void anItemGoesFromEnqueueToDeadAndBack() {
        Path file = directory.resolve("jobs.json");
        Run.ok("queue", file, "-c", "jobs", "--attempts", "1");
        assertThat(Run.ok("enqueue", file, "-c", "jobs", "{}", "--key", "a")).isEqualTo("a\n");
        Run.of("enqueue", file, "-c", "jobs", "{}", "--key", "a").failed(0, "already");
        String receipt = claim(file);
        Run.of("claim", file, "-c", "jobs").failed(3, "nothing to claim");
        Run.ok("extend", file, receipt, "--lease", "1h");
        Run.ok("nack", file, receipt, "--reason", "why");
        Run.of("ack", file, receipt).failed(4, "lost");
        Run.of("ack", file, "nonsense").failed(2, "not a receipt");
        assertThat(Run.ok("queue", file, "-c", "jobs", "--dead"))
                .isEqualTo("{\"key\":\"a\",\"value\":{},\"attempts\":1,\"reason\":\"why\"}\n");
        assertThat(Run.ok("queue", file, "-c", "jobs", "--redrive")).contains("\"ready\":1");
        Run.ok("ack", file, claim(file), "--keep", "{\"done\":true}");
        assertThat(Run.ok("status", file)).contains("0 ready", "1 finished");
        assertThat(Run.ok("log", file, "--cursor", "c")).hasLineCount(2);
        assertThat(Run.ok("log", file, "--cursor", "c")).isEmpty();
    }

    @Test
    void theProtocolHasQueuesAndTheLog() {
        Run run = Run.withInput("""
            {"op":"claim"}
            {"op":"enqueue","key":"a","value":1,"delay":0.05}
            {"op":"claim","lease":30,"max":10,"wait":20}
            {"op":"queue"}
            {"op":"log","from":1}
            """, "pipe", directory.resolve("jobs.json"), "-c", "jobs");
        assertThat(run.out())
                .containsSubsequence(
                        "{\"ok\":true,\"seq\":1,\"items\":[]}\n",
                        "{\"ok\":true,\"seq\":2,\"key\":\"a\"}\n",
                        "\"items\":[{\"key\":\"a\",\"value\":1,\"receipt\":",
                        "\"attempt\":1}]}\n",
                        "\"leased\":1",
                        "\"changes\":[{\"seq\":2");
    }

    @Test
    void aPipelinedQueueReplyShowsNoLaterRequest() {
        Run run = Run.withInput("""
    {"op":"enqueue","value":1}
    {"op":"queue","attempts":3}
    {"op":"queue","attempts":4}
    {"op":"claim"}
    """, "pipe", directory.resolve("jobs.json"), "-c", "jobs");
        assertThat(run.out().lines().toList().get(1)).contains("\"seq\":3", "\"leased\":0", "\"attempts\":3");
    }

    @Test
    void workKeepsItsLeaseRetriesAndDrains() throws Exception {
        Path file = directory.resolve("jobs.json");
        Stream.of("\"slow\"", "\"$(fail)\"").forEach(value -> Run.ok("enqueue", file, value));
        Run run = Checkout.shell(directory, """
            foldlog work jobs.json --workers 3 --drain --lease 2s --backoff 10ms -- sh -c 'read item; echo "$item"; [ "$item" = \\"slow\\" ] && sleep 4.5'
            """);
        assertThat(run.out().lines().sorted())
                .containsExactly("\"$(fail)\"", "\"$(fail)\"", "\"$(fail)\"", "\"$(fail)\"", "\"$(fail)\"", "\"slow\"");
        assertThat(Run.ok("queue", file, "--dead")).hasLineCount(1).contains("exit 1");
    }

    @Test
    void aSignalReturnsWhatIsInHandAndAFollowerSeesIt() throws Exception {
        Run.ok("enqueue", directory.resolve("jobs.json"), "1");
        Run run = Checkout.shell(directory, """
            foldlog log jobs.json --follow --all >changes &
            follower=$!
            foldlog work jobs.json --grace 0 -- sh -c 'kill $PPID; sleep 60' || true
            until grep -q release changes; do sleep 0.05; done
            kill $follower
            foldlog claim jobs.json
            """);
        assertThat(run.out()).contains("\"attempt\":1");
    }

    private static String claim(Path file) {
        return Json.literal(Run.ok("claim", file, "-c", "jobs").strip())
                .require("receipt")
                .text();
    }
}
