package dev.foldlog.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LauncherTest {
    @TempDir
    Path directory;

    @Test
    void tenFirstUsesAtOnceBuildOnceAndPrintOnlyData() throws Exception {
        List<Run> runs = Checkout.build();
        assertThat(runs).extracting(Run::exit).containsOnly(0);
        assertThat(runs.stream().map(run -> Integer.parseInt(run.out().strip())).sorted())
                .containsExactly(1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
        assertThat(runs)
                .filteredOn(run -> !run.err().isEmpty())
                .singleElement()
                .matches(run -> run.err().contains("building"));
    }

    @Test
    void itWorksThroughALinkAndUnderTheCLocale() throws Exception {
        Run run = Checkout.shell(directory, """
            ln -s "$(command -v foldlog)" link
            export LC_ALL=C
            ./link put 'año 北京.json' ключ '"é"'
            cat 'año 北京.json'
            rm -r año*
            """);
        assertThat(run).isEqualTo(new Run(0, "{\n  \"ключ\": \"é\"\n}\n", ""));
    }

    @Test
    void probeCountsTheSurvivorsAndLeavesNothing() throws Exception {
        assertThat(Checkout.shell(directory, "foldlog probe --processes 3 --writes 5"))
                .isEqualTo(new Run(0, "15 of 15 writes survived\n", ""));
        assertThat(directory).isEmptyDirectory();
    }
}
