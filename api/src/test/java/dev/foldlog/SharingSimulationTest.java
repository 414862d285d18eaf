package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.SharingSimulation.FreshSave;
import dev.foldlog.testing.Soak;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("soak")
class SharingSimulationTest {
    private static final int STEPS = 80;

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource
    void noStaleSaveUndoesAWriteAndEveryFreshSaveAppliesUnlessAmbiguous(TaskFile kind) throws IOException {
        List<FreshSave> saves = new ArrayList<>();
        for (int round = 0; round < Soak.rounds(3, 100); round++) {
            long seed = Soak.seed() + round;
            try (SharingSimulation simulation =
                    new SharingSimulation(Files.createDirectory(directory.resolve("seed" + seed)), kind, seed)) {
                saves.addAll(simulation.run(STEPS));
            } catch (AssertionError e) {
                throw new AssertionError(kind + " with -Dfoldlog.seed=" + seed + ": " + e.getMessage(), e);
            }
        }
        report(
                kind + ", no recent prune",
                saves.stream().filter(save -> !save.afterPrune()).toList());
        report(
                kind + ", just after a prune",
                saves.stream().filter(FreshSave::afterPrune).toList());
        // An oracle that called most saves ambiguous would let a merge pass that applies nothing.
        assertThat(saves).filteredOn(save -> !save.ambiguous()).hasSizeGreaterThan(saves.size() / 3);
    }

    /** In this run a program makes a pruned record's key again, and a hand edit then gives it the old text. */
    @Test
    void aTextThatAnEditBroughtBackFromPrunedHistoryIsNoEvidence() throws IOException {
        try (SharingSimulation simulation = new SharingSimulation(directory, TaskFile.TDL, 20270112)) {
            assertThat(simulation.run(STEPS)).isNotEmpty();
        }
    }

    private static void report(String group, List<FreshSave> saves) {
        long heldBack = saves.stream().filter(FreshSave::heldBack).count();
        System.out.printf(
                "%s: %d fresh saves, %d (%d %%) held back as ambiguous, of at most %d that the oracle allows%n",
                group,
                saves.size(),
                heldBack,
                Math.round(100.0 * heldBack / Math.max(1, saves.size())),
                saves.stream().filter(FreshSave::ambiguous).count());
    }
}
