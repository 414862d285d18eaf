package dev.foldlog;

import dev.foldlog.error.LockTimeoutException;
import dev.foldlog.internal.lock.Unlock;
import dev.foldlog.internal.store.Custody;
import dev.foldlog.internal.store.Mending;
import dev.foldlog.internal.store.StorePaths;
import java.nio.file.Path;
import java.util.List;

/** What can be done for a store that does not open. */
public final class Maintenance {
    private Maintenance() {}

    /**
     * Mends a store whose history is damaged, from what its log, checkpoints and file still hold. Damaged bytes are kept,
     * and the history records the gap.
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
