package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.foldlog.testing.Soak;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("soak")
class PowerLossTest {
    @TempDir
    Path directory;

    @Test
    void nothingAcknowledgedIsLostDoubledOrTorn() throws IOException {
        PowerLossSimulation simulation = new PowerLossSimulation(directory.toRealPath(), Soak.seed(), "");
        simulation.run(Soak.rounds(250, 10_000));
        System.out.println(simulation.losses() + " power losses from seed " + Soak.seed() + ", which met the fsyncs at "
                + simulation.syncSites());
    }

    @Test
    void takingOutAnyOneFsyncMakesTheSimulationFail() throws IOException {
        PowerLossSimulation whole = new PowerLossSimulation(directory.toRealPath(), Soak.seed(), "");
        whole.run(Soak.rounds(1, 500));
        List<String> sites = whole.syncSites().stream()
                .filter(site -> Soak.isOn() || site.startsWith("LogWriter"))
                .toList();
        List<String> needless = new ArrayList<>();
        for (String site : sites) {
            PowerLossSimulation simulation = new PowerLossSimulation(directory.toRealPath(), Soak.seed(), site);
            Throwable failure = catchThrowable(() -> simulation.run(4000));
            System.out.println("without the fsync at " + site + ": "
                    + (failure == null ? "no failure" : "fails after " + simulation.losses()));
            if (failure == null) {
                needless.add(site);
            }
        }
        assertThat(sites).isNotEmpty();
        assertThat(needless).isEmpty();
    }
}
