package dev.foldlog;

import dev.foldlog.error.FoldlogException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.LockTimeoutException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.api.cluster.Cluster;
import dev.foldlog.internal.api.settings.Settings;
import dev.foldlog.internal.api.store.OpenStore;
import dev.foldlog.internal.api.store.StorePaths;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.compactor.backup.Restore;
import dev.foldlog.internal.compactor.repair.Repair;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.lock.Unlock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Work on a store that needs no open {@link Store}, and so also serves one that does not open: repairing, restoring,
 * unlocking, and moving between Kafka topics.
 */
public final class Maintenance {
    private Maintenance() {}

    /**
     * Mends a store whose history is damaged, from what its log, checkpoints and file still hold. Damaged bytes are
     * kept, and the history records the gap.
     * <p>A store on Kafka is not mended in place. This host first sends the topic whatever the topic has lost of this
     * host's copy, and then fetches the store from the topic again.
     *
     * @return one line for each step that was done; none if the store was sound
     */
    public static List<String> repair(Path file, StoreOptions options) {
        Settings settings = options.settings();
        StoreDirectory directory = withLog(file);
        List<String> steps = !directory.isOnCluster()
                ? Repair.run(directory, settings.log(), settings.origin())
                : planRepair(file, options).isEmpty()
                        ? List.of()
                        : Cluster.load().rejoin(directory, settings);
        if (!steps.isEmpty()) {
            try (OpenStore store = OpenStore.open(file, settings)) {
                store.compactor().compact(true);
            }
        }
        return steps;
    }

    /**
     * Makes a live store at {@code file} from a backup, or from another store's directory. Nothing may be at
     * {@code file} yet.
     */
    public static void restore(Path source, Path file) {
        restore(source, file, StoreOptions.defaults(), false);
    }

    /**
     * Like {@link #restore(Path, Path)}, with options.
     *
     * @param force whether to set aside what is at {@code file}, as {@code FILE.replaced-TIME}
     * @return where the earlier contents were moved to, if there were any
     */
    public static Optional<Path> restore(Path source, Path file, StoreOptions options, boolean force) {
        Settings settings = options.settings();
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

    /**
     * Checks that a store could be kept at this path, without making one.
     *
     * @throws FoldlogException if its filesystem cannot be trusted with locks, as is the case with a network filesystem
     */
    public static void checkPlace(Path file) {
        StorePaths.ofFile(file).requireUsablePlace();
    }

    /**
     * Moves a store to the topic in {@link StoreOptions#kafka}, even if its present topic still works or cannot be
     * reached. A present topic that still works is closed, so every other host stops until its store is opened with the
     * new topic.
     */
    public static void moveToTopic(Path file, StoreOptions options) {
        Settings settings = options.settings();
        if (settings.kafka() == null) {
            throw new InvalidInputException("name the topic to move to");
        }
        checkPlace(file);
        Cluster.load().attach(StorePaths.ofFile(file), settings.kafka(), settings, true);
        Store.open(file, options).close();
    }

    /**
     * Makes this host's copy of a store on Kafka a local store, once it has caught up. The other hosts go on without
     * it.
     *
     * @param force whether to leave even if the topic cannot be reached
     * @return whether the store was on a topic
     */
    public static boolean leaveKafka(Path file, StoreOptions options, boolean force) {
        StoreDirectory directory = StorePaths.ofFile(file);
        if (!Files.exists(directory.path())) {
            throw new NotFoundException("there is no store at " + file);
        }
        boolean wasHost = directory.isOnCluster();
        if (wasHost) {
            Cluster.load().leave(directory, options.settings(), force);
        }
        return wasHost;
    }

    /** Returns what {@link #repair} would do, and writes nothing. */
    public static List<String> planRepair(Path file) {
        return planRepair(file, StoreOptions.defaults());
    }

    /** Like {@link #planRepair(Path)}, with options. */
    public static List<String> planRepair(Path file, StoreOptions options) {
        Settings settings = options.settings();
        StoreDirectory directory = withLog(file);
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

    /**
     * Removes lock files whose holder is not seen alive, and returns a line for each.
     *
     * @throws LockTimeoutException if a holder is alive, or a lock holds something that foldlog cannot read
     */
    public static List<String> unlock(Path file) {
        return unlock(file, false);
    }

    /**
     * Removes lock files whose holder is not seen alive, and returns a line for each.
     *
     * @param force whether to also remove a lock file that foldlog cannot read. The lock of a live holder is never
     *     removed.
     * @throws LockTimeoutException if a holder is alive, or if a lock file cannot be read and {@code force} is false
     */
    public static List<String> unlock(Path file, boolean force) {
        return Unlock.run(StorePaths.ofFile(file), force);
    }

    private static StoreDirectory withLog(Path file) {
        StoreDirectory directory = StorePaths.ofFile(file);
        if (!Files.exists(directory.log()) && !Files.exists(directory.control())) {
            throw new NotFoundException(file + " has no log to repair");
        }
        return directory;
    }
}
