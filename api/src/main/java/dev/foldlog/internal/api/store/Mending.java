package dev.foldlog.internal.api.store;

import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.api.cluster.Cluster;
import dev.foldlog.internal.api.settings.Settings;
import dev.foldlog.internal.compactor.repair.Repair;
import dev.foldlog.internal.log.disk.StoreDirectory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Repairs a store that may not open. */
public final class Mending {
    private Mending() {}

    /** Returns what {@link #repair} would do. */
    public static List<String> plan(Path file, Settings settings) {
        List<String> steps = Repair.plan(directory(file), settings.log());
        if (!directory(file).isOnCluster()) {
            return steps;
        }
        String fetch = "set this host's copy aside, and fetch the store again from its topic";
        return !steps.isEmpty()
                ? List.of(fetch)
                : Cluster.load()
                        .lostTail(directory(file), settings)
                        .map(what -> List.of(what + ": send that to the topic again", fetch))
                        .orElse(List.of());
    }

    /** Repairs the log, publishes from it, and returns what was done. */
    public static List<String> repair(Path file, Settings settings) {
        StoreDirectory directory = directory(file);
        List<String> steps = !directory.isOnCluster()
                ? Repair.run(directory, settings.log(), settings.origin())
                : plan(file, settings).isEmpty() ? List.of() : Cluster.load().rejoin(directory, settings);
        if (!steps.isEmpty()) {
            try (OpenStore store = OpenStore.open(file, settings)) {
                store.compactor().compact(true);
            }
        }
        return steps;
    }

    private static StoreDirectory directory(Path file) {
        StoreDirectory directory = StorePaths.ofFile(file);
        if (!Files.exists(directory.log()) && !Files.exists(directory.control())) {
            throw new NotFoundException(file + " has no log to repair");
        }
        return directory;
    }
}
