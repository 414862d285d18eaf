package dev.foldlog.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.testing.Brokers;
import dev.foldlog.testing.Corpus;
import dev.foldlog.testing.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the {@code sh} blocks of the pages, which build, measure or start servers, in a fresh checkout. */
class SetupDocsTest {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```sh\n(.*?)^```$");

    /** A build in here must neither run these tests again nor change the user's Maven repository. */
    private static final String CONTAINED =
            "unset CI; export MAVEN_OPTS='-Dmaven.test.skip=true -Dmaven.install.skip=true'\n";

    @Test
    void noOtherPageHasSuchABlock() throws IOException {
        assertThat(DocsTest.pages()
                        .filter(page -> !script(page).isEmpty())
                        .map(page -> page.getFileName().toString()))
                .containsExactlyInAnyOrder("README.md", "operators.md", "benchmarks.md", "kafka.md");
    }

    @Test
    void theReadmesFirstCommandsWork() throws Exception {
        assertThat(run(Checkout.ROOT, script("README.md"))).contains("300 of 300 writes survived", "BUILD SUCCESS");
    }

    @Test
    void oneCommandBuildsAnArchiveThatRunsElsewhere(@TempDir Path elsewhere) throws Exception {
        run(Checkout.ROOT, script("docs/operators.md"));
        String unpack = "tar -xzf '" + Checkout.ROOT + "'/tools/cli/target/foldlog-*.tar.gz\n";
        assertThat(run(elsewhere, unpack + "foldlog-*/bin/foldlog increment db.json n '' 7"))
                .isEqualTo("7\n");
    }

    @Test
    void theBenchmarksRunAndDrawTheChartThatThePageShows() throws Exception {
        String oneShortRow = script("docs/benchmarks.md")
                .replaceFirst("run ", "run single --repeats 1 --seconds 0.1 --warm-up 0.1 ");
        assertThat(run(Checkout.ROOT, "rm docs/benchmarks.svg\n" + oneShortRow))
                .contains("| 1 writer, one durable write at a time |");
        assertThat(Checkout.ROOT.resolve("docs/benchmarks.svg"))
                .hasSameTextualContentAs(Corpus.checkout().resolve("docs/benchmarks.svg"));
    }

    @Test
    void aStoreMovesOntoABrokerThatIsStartedAsThePageSays(@TempDir Path download) throws Exception {
        Programs.require("timeout");
        String script = script("docs/kafka.md")
                .replace("localhost:9092", Brokers.layOutDownload(download))
                .replaceFirst("(?m)^bin/kafka-server-start.*", "$0 >broker.log 2>&1 & trap \"kill -9 \\$!\" EXIT")
                .replaceFirst("(?m)^foldlog .* --watch", "timeout --preserve-status 5 $0");
        assertThat(run(download, script + "foldlog put mail.json k 42\nfoldlog get mail.json k --local"))
                .endsWith("42\n");
        assertThat(download.resolve("mail.json.foldlog/cluster")).exists();
    }

    private static String run(Path directory, String script) throws Exception {
        Run run = Checkout.shell(directory, CONTAINED + script);
        assertThat(run.exit()).as(run.out() + run.err()).isZero();
        return run.out();
    }

    private static String script(String page) {
        return script(Corpus.checkout().resolve(page));
    }

    private static String script(Path page) {
        try {
            return BLOCK.matcher(Files.readString(page))
                    .results()
                    .map(block -> block.group(1))
                    .collect(Collectors.joining());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
