package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.foldlog.testing.Soak;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("soak")
class RescuePowerLossTest {

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource(RescueSimulation.Case.class)
    void aPowerLossDuringARepairOrARestoreLosesNothing(RescueSimulation.Case which) throws IOException {
        RescueSimulation simulation = new RescueSimulation(directory.toRealPath(), Soak.seed(), "");
        simulation.run(List.of(which), Soak.rounds(1, 20));
        System.out.println(which + ": " + simulation.losses() + " power losses from seed " + Soak.seed());
    }

    /** The fsyncs that they share with other work are taken out by {@link PowerLossTest}. */
    @Test
    void takingOutAnyOneOfTheirOwnFsyncsMakesTheSimulationFail() throws IOException {

        Path real = directory.toRealPath();
        Map<String, Set<RescueSimulation.Case>> sites = new RescueSimulation(real, Soak.seed(), "").syncSites();
        sites.keySet().removeIf(site -> !site.matches("(Repair|Backup|StoreSwap)\\.java:.*"));
        List<String> needless = new ArrayList<>();
        sites.forEach((site, cases) -> {
            RescueSimulation simulation = new RescueSimulation(real, Soak.seed(), site);
            Throwable failure = catchThrowable(() -> simulation.run(cases, 30));
            System.out.println("without the fsync at " + site + ": "
                    + (failure == null ? "no failure" : "fails after " + simulation.losses()));
            if (failure == null) {
                needless.add(site);
            }
        });
        assertThat(sites).isNotEmpty();
        assertThat(needless).isEmpty();
    }
}
