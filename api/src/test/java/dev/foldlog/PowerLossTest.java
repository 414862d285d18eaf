package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.testing.Soak;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("soak")
class PowerLossTest {
    @TempDir(factory = InMemory.class)
    Path directory;

    @Test
    void nothingAcknowledgedIsLostDoubledOrTorn() throws IOException {
        PowerLossSimulation simulation = new PowerLossSimulation(directory, Soak.seed(), SyncSite.NONE);
        simulation.run(Soak.rounds(120, 10_000));
        System.out.println(simulation.losses() + " power losses from seed " + Soak.seed() + ", which met the fsyncs at "
                + simulation.syncSites());
    }

    @ParameterizedTest
    @EnumSource(PowerLossScenario.class)
    void noPromiseIsBrokenAtAnyStepOfAScenario(PowerLossScenario scenario) throws Exception {
        int losses = PowerLossStage.play(directory, scenario, SyncSite.NONE)
                .checkLosses(new Random(Soak.seed()), Soak.rounds(1, 6));
        System.out.println(scenario + ": " + losses + " power losses from seed " + Soak.seed());
    }

    /** Each scenario must fail without some fsync of its class, and each such fsync must be missed by some scenario. */
    @ParameterizedTest
    @MethodSource("classesWithScenarios")
    void takingOutAnFsyncMakesItsScenarioFail(String syncingClass) throws Exception {
        Set<String> met = new TreeSet<>();
        Set<String> missed = new TreeSet<>();
        for (PowerLossScenario scenario : PowerLossScenario.values()) {
            if (scenario.syncingClass.equals(syncingClass)) {
                Set<String> sites =
                        PowerLossStage.play(directory, scenario, SyncSite.NONE).syncSites();
                sites.removeIf(site -> !SyncSite.classOf(site).equals(syncingClass));
                met.addAll(sites);
                List<String> missedHere = new ArrayList<>();
                for (String site : sites) {
                    PowerLossStage stage = PowerLossStage.play(directory, scenario, site);
                    if (SyncSite.isMissed(site, () -> stage.checkLosses(new Random(Soak.seed()), 1))) {
                        missedHere.add(site);
                    }
                }
                assertThat(missedHere).as("the fsyncs that %s needs", scenario).isNotEmpty();
                missed.addAll(missedHere);
            }
        }
        assertThat(missed).isEqualTo(met);
    }

    /** An fsync that a scenario of its class meets is taken out by the test above, and every other one here. */
    @Test
    void takingOutAnyOneFsyncMakesTheSimulationFail() throws Exception {
        Set<String> sites = new PowerLossSimulation(directory, Soak.seed(), SyncSite.NONE).survey(Soak.rounds(1, 60));
        sites.removeIf(site -> !Soak.isOn() && !SyncSite.classOf(site).equals("SharedSync"));
        if (Soak.isOn()) {
            for (PowerLossScenario scenario : PowerLossScenario.values()) {
                PowerLossStage.play(directory, scenario, SyncSite.NONE).syncSites().stream()
                        .filter(site -> SyncSite.classOf(site).equals(scenario.syncingClass))
                        .forEach(sites::remove);
            }
        }
        List<String> needless = sites.stream()
                .filter(site ->
                        !SyncSite.isMissed(site, () -> new PowerLossSimulation(directory, Soak.seed(), site).run(4000)))
                .toList();
        assertThat(sites).isNotEmpty();
        assertThat(needless).isEmpty();
    }

    static Stream<String> classesWithScenarios() {
        return Arrays.stream(PowerLossScenario.values())
                .map(scenario -> scenario.syncingClass)
                .distinct();
    }
}
