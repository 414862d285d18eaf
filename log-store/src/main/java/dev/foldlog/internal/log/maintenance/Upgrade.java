package dev.foldlog.internal.log.maintenance;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.log.LogWriter;
import dev.foldlog.internal.log.control.Control;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.lock.Guard;
import dev.foldlog.internal.log.lock.Holds;
import dev.foldlog.internal.log.options.LogOptions;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;

/**
 * Prepares a store to be written by this version of foldlog, independently of any copy of it. There is work to do in
 * two cases:
 *
 * <ul>
 *   <li>The store is in format 1. The log's bytes stay as they are. The new format number keeps out an older foldlog,
 *       which would derive the wrong file from the log and uses different locks.
 *   <li>The store is a copy made with hard links, and so shares its locks and its control file with the original.
 * </ul>
 *
 * A writer that is already running stops when it finds that the {@code guard} file was replaced. So the steps are:
 *
 * <ol>
 *   <li>Create {@code guard.new}. While that file exists the upgrade is unfinished, and the next writer finishes it.
 *   <li>Delete the files that are shared with the original, and write the new format number durably.
 *   <li>Keep writers out until each of them is due to check the guard file again.
 *   <li>Rename {@code guard.new} over {@code guard}.
 * </ol>
 */
public final class Upgrade {
    /** Format 1 locked single bytes of the guard file in the kernel: for archiving, checkpoints, appends and fsyncs. */
    private static final List<Integer> FORMAT_1_LOCKS = List.of(5, 3, 0, 1);

    private Upgrade() {}

    /**
     * Upgrades the store if it needs that, and otherwise only reads a few small files. The caller must not have a
     * writer open yet.
     */
    public static void run(StoreDirectory directory, LogOptions options) {
        try {
            boolean due = isDue(directory, options);
            directory.hideFromGit();
            if (due) {
                try (Holds holds = Holds.await(directory, options.timeout(), Guard.Part.APPEND)) {
                    // Another process may have upgraded meanwhile. Its rename of the guard file comes last, so if the
                    // upgrade is still due, the lock just taken is in the current guard file.
                    if (isDue(directory, options)) {
                        upgrade(directory, options);
                    }
                }
            }
        } catch (IOException e) {
            throw new StoreIoException("upgrade " + directory.path(), e);
        }
    }

    /** A store whose format file is damaged is left for a repair. */
    private static boolean isDue(StoreDirectory directory, LogOptions options) throws IOException {
        int version = directory.formatVersion();
        return version >= 0
                && (version < StoreDirectory.FORMAT_VERSION
                        || Files.exists(nextGuard(directory))
                        || Control.isBorrowed(directory, options.disk()));
    }

    private static void upgrade(StoreDirectory directory, LogOptions options) throws IOException {
        try (FileChannel oldGuard = FileChannel.open(directory.guard(), StandardOpenOption.WRITE)) {
            Patience patience = new Patience(options.timeout());
            for (int part : FORMAT_1_LOCKS) {
                while (oldGuard.tryLock(part, 1, false) == null) {
                    if (!patience.pause()) {
                        throw patience.timedOut(directory.guard(), "which a writer of an older foldlog holds");
                    }
                }
            }
            Path nextGuard = nextGuard(directory);
            if (!Files.exists(nextGuard)) {
                directory.access().createFile(nextGuard);
            }
            if (Control.isBorrowed(directory, options.disk())) {
                for (Path shared :
                        List.of(directory.appendLock(), directory.path().resolve("verdicts"), directory.control())) {
                    Files.deleteIfExists(shared);
                }
            }
            directory.writeFormat(options.disk());
            options.disk().syncDirectory(directory.path());
            // A writer checks the guard file only while it has the append guard, which is held here. So after this
            // wait, every writer's next turn starts with a check. The wait comes before the rename so that this is true
            // even if this process is killed right after the rename.
            Patience.waitOut(Duration.ofNanos(2 * LogWriter.LOOK_NANOS));
            options.disk().rename(nextGuard, directory.guard());
        }
    }

    private static Path nextGuard(StoreDirectory directory) {
        return directory.path().resolve("guard.new");
    }
}
