package dev.foldlog.internal.store;

import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.disk.StoreDirectory;
import dev.foldlog.internal.repair.Repair;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Repairs a store that may not open. */
public final class Mending {
    private Mending() {}

    /** Returns what {@link #repair} would do. */
    public static List<String> plan(Path file, Settings settings) {
        return Repair.plan(directory(file), settings.log());
    }

    /** Repairs the log, publishes from it, and returns what was done. */
    public static List<String> repair(Path file, Settings settings) {
        List<String> steps = Repair.run(directory(file), settings.log(), settings.origin());
        if (!steps.isEmpty()) {
            try (OpenStore store = OpenStore.open(file, settings)) {
                store.compactor().compact();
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
