package dev.foldlog.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.testing.Corpus;
import dev.foldlog.testing.Poller;
import dev.foldlog.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
    @TempDir
    Path directory;

    @Test
    void twoNodeProcessesShareTheMailQueue() throws Exception {
        Programs.require("node");
        assertThat(example("mail-queue")).isEqualTo(new Run(0, "300 of 300 mails are in the file, and sent\n", ""));
    }

    @Test
    void twoTclInstallersShareOnePunkcheckAndTheSecondWaits() throws Exception {
        Path file =
                Files.write(directory.resolve(".punkcheck"), Files.readAllBytes(Corpus.path("tdl/sample.punkcheck")));
        long before = Files.readAllLines(file).stream()
                .filter(line -> line.startsWith("FILEINFO"))
                .count();
        Corpus.readWithTcl(file);
        Checkout.build();
        Run run;
        try (Poller poller = new Poller(() -> {
            Corpus.readWithTcl(file);
            Thread.sleep(50);
        })) {
            run = example("installer");
        }
        assertThat(run.out()).isEqualTo((before + 40) + " files from 4 installers\n");
        assertThat(run.err())
                .hasLineCount(1)
                .containsPattern("waiting for .*held by pid \\d+ on .+ \\(\"(make|deploy)\"\\) since 20");
        assertThat(Corpus.readWithTcl(file))
                .containsOnlyOnce("[\"-name\",\"make.tcl\"]")
                .containsOnlyOnce("[\"-name\",\"deploy\"]");
    }

    private Run example(String name) throws Exception {
        return Checkout.shell(directory, "'" + Checkout.ROOT.resolve("examples/" + name + "/run") + "'");
    }
}
