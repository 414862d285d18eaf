package dev.foldlog;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.api.cluster.Cluster;
import dev.foldlog.internal.api.settings.Settings;
import dev.foldlog.internal.api.store.OpenStore;
import dev.foldlog.internal.api.store.StorePaths;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.compactor.backup.Restore;
import dev.foldlog.internal.compactor.repair.Repair;
import dev.foldlog.internal.log.disk.StoreDirectory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Brings back a store that may not open: by repairing its log, or by restoring it from a backup. */
final class Repairs {
    private Repairs() {}

    /** Returns what {@link #run} would do. */
    static List<String> plan(Path file, Settings settings) {
        StoreDirectory directory = directory(file);
        List<String> steps = Repair.plan(directory, settings.log());
        if (!directory.isOnCluster()) {
            return steps;
        }
        String fetch = "set this host's copy aside, and fetch the store again from its topic";
        if (!steps.isEmpty()) {
            return List.of(fetch);
        }
        Optional<String> lost = Cluster.load().lostTail(directory, settings);
        return lost.isEmpty() ? List.of() : List.of(lost.get() + ": send that to the topic again", fetch);
    }

    /** Repairs the log, publishes from it, and returns what was done. */
    static List<String> run(Path file, Settings settings) {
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

    /** Restores a store. Returns where the target's earlier contents were moved to, if there were any. */
    static Optional<Path> restore(Path source, Path file, Settings settings, boolean force) {
        StoreDirectory target = StorePaths.ofFile(file);
        if (target.isOnCluster() && (force || !Files.exists(target.file()))) {
            throw new InvalidInputException(file
                    + " is a host of a Kafka topic, and a restore would cut it off from the others; `foldlog repair` "
                    + "fetches it again, and after `foldlog init --leave-kafka` it can be restored as a local store");
        }
        Optional<Path> aside = Optional.empty();
        try (StoreReader reader = StoreReader.open(source, settings.local())) {
            // If the source is the target's own .foldlog directory and only the file is missing, nothing has to be
            // copied. Publishing below writes the file.
            if (!reader.log().directory().path().equals(target.path()) || Files.exists(target.file())) {
                aside = Restore.rewind(reader.log(), target, force);
            }
        }
        try (OpenStore store = OpenStore.open(file, settings)) {
            store.compactor().compact(false);
        }
        return aside;
    }

    private static StoreDirectory directory(Path file) {
        StoreDirectory directory = StorePaths.ofFile(file);
        if (!Files.exists(directory.log()) && !Files.exists(directory.control())) {
            throw new NotFoundException(file + " has no log to repair");
        }
        return directory;
    }
}
