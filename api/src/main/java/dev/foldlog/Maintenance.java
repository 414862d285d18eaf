package dev.foldlog;

import dev.foldlog.error.FoldlogException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.LockTimeoutException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.api.cluster.Cluster;
import dev.foldlog.internal.api.settings.Settings;
import dev.foldlog.internal.api.store.StorePaths;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.lock.Unlock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What can be done for a store that does not open. */
public final class Maintenance {
    private Maintenance() {}

    /**
     * Mends a store whose history is damaged, from what its log, checkpoints and file still hold. Damaged bytes are kept,
     * and the history records the gap.
     * <p>A host of a Kafka topic is fetched again instead, and first sends back whatever the topic has lost of it.
     *
     * @return what was done, a line a step; nothing if the store was sound
     */
    public static List<String> repair(Path file, StoreOptions options) {
        return Repairs.run(file, options.settings());
    }

    /** Makes a live store at {@code file}, where nothing may be yet, from a backup or from another store's directory. */
    public static void restore(Path source, Path file) {
        restore(source, file, StoreOptions.defaults(), false);
    }

    /**
     * Like {@link #restore(Path, Path)}, with options.
     *
     * @param force whether to set aside what is at {@code file}, as {@code FILE.replaced-TIME}
     * @return where that was moved to, if there was anything
     */
    public static Optional<Path> restore(Path source, Path file, StoreOptions options, boolean force) {
        return Repairs.restore(source, file, options.settings(), force);
    }

    /**
     * Checks that a store could be kept at this path, without making one.
     *
     * @throws FoldlogException if its filesystem cannot be trusted with locks, as a network's cannot
     */
    public static void checkPlace(Path file) {
        StorePaths.ofFile(file).requireUsablePlace();
    }

    /**
     * Moves a store to the topic in {@link StoreOptions#kafka}, even if its present one still works or cannot be reached. If it
     * works it is closed, so each other host stops until it is opened with the new topic.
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
     * Makes this host's copy of a store on Kafka a local store, once it has caught up. The other hosts go on without it.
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
        return Repairs.plan(file, options.settings());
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
     * @param force whether to remove a lock that foldlog cannot read, too; that of a live holder is never removed
     * @throws LockTimeoutException if a holder is alive, or a lock cannot be read and is not forced
     */
    public static List<String> unlock(Path file, boolean force) {
        return Unlock.run(StorePaths.ofFile(file), force);
    }
}
