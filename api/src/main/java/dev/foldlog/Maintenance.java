package dev.foldlog;

import dev.foldlog.error.LockTimeoutException;
import dev.foldlog.internal.api.store.Custody;
import dev.foldlog.internal.api.store.Hosting;
import dev.foldlog.internal.api.store.Mending;
import dev.foldlog.internal.api.store.StorePaths;
import dev.foldlog.internal.log.lock.Unlock;
import java.nio.file.Path;
import java.util.List;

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
        return Mending.repair(file, options.settings());
    }

    /** Makes a live store at {@code file}, where nothing may be yet, from a backup or from another store's directory. */
    public static void restore(Path source, Path file) {
        Custody.restore(source, file, StoreOptions.defaults().settings(), false);
    }

    /**
     * Moves a store to the topic in {@link StoreOptions#kafka}, even if its present one still works or cannot be reached. If it
     * works it is closed, so each other host stops until it is opened with the new topic.
     */
    public static void moveToTopic(Path file, StoreOptions options) {
        Hosting.move(file, options.settings());
        Store.open(file, options).close();
    }

    /**
     * Makes this host's copy of a store on Kafka a local store, once it has caught up. The other hosts go on without it.
     *
     * @param force whether to leave even if the topic cannot be reached
     */
    public static void leaveKafka(Path file, StoreOptions options, boolean force) {
        Hosting.leave(file, options.settings(), force);
    }

    /** Returns what {@link #repair} would do, and writes nothing. */
    public static List<String> planRepair(Path file) {
        return Mending.plan(file, StoreOptions.defaults().settings());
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
