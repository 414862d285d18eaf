package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.testing.Soak;
import java.io.IOException;
import java.nio.file.Path;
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
    @TempDir(factory = InMemory.class)
    Path directory;

    @ParameterizedTest
    @EnumSource(RescueSimulation.Case.class)
    void aPowerLossDuringARepairOrARestoreLosesNothing(RescueSimulation.Case which) throws IOException {
        RescueSimulation simulation = new RescueSimulation(directory, Soak.seed());
        simulation.run(which, Soak.rounds(1, 20));
        System.out.println(which + ": " + simulation.losses() + " power losses from seed " + Soak.seed());
    }

    /** The fsyncs that repair and restore share with other work are taken out by {@link PowerLossTest}. */
    @Test
    void takingOutAnyOneOfTheirOwnFsyncsMakesTheSimulationFail() throws IOException {
        RescueSimulation simulation = new RescueSimulation(directory, Soak.seed());
        Map<String, Set<RescueSimulation.Case>> sites = simulation.syncSites();
        Set<String> ownClasses = Set.of("Repair", "Backup", "StoreSwap");
        sites.keySet().removeIf(site -> !ownClasses.contains(SyncSite.classOf(site)));
        List<String> needless = sites.keySet().stream()
                .filter(site -> !SyncSite.isMissed(site, () -> simulation.runWithout(site, sites.get(site), 50)))
                .toList();
        assertThat(sites.keySet()).map(SyncSite::classOf).containsAll(ownClasses);
        assertThat(needless).isEmpty();
    }
}
