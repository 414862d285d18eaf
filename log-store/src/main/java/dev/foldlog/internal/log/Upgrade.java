package dev.foldlog.internal.log;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.disk.StoreDirectory;
import dev.foldlog.internal.lock.Guard;
import dev.foldlog.internal.lock.Holds;
import dev.foldlog.internal.lock.Patience;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/**
 * Brings a store to the current format before it is written. The log's bytes stay as they are. The new number keeps out
 * an older foldlog, which would derive the wrong file from them.
 *
 * <p>An older writer that is already running never reads the number again, but it does stop when it finds that the
 * {@code guard} file was replaced. So the steps are:
 *
 * <ol>
 *   <li>Create {@code guard.new}. While it is there the upgrade is unfinished, and whoever comes next finishes it.
 *   <li>Write the new number, durably.
 *   <li>Keep writers out until each is due to look at the guard file again.
 *   <li>Rename {@code guard.new} over {@code guard}.
 * </ol>
 */
public final class Upgrade {
    private Upgrade() {}

    /** Does nothing but read two small files if the store is current. The caller must not have a writer open yet. */
    public static void run(StoreDirectory directory, LogOptions options) {
        try {
            boolean due = isDue(directory);
            directory.hideFromGit();
            if (due) {
                try (Holds holds = Holds.await(
                        directory,
                        options.timeout(),
                        Guard.Part.ARCHIVE,
                        Guard.Part.CHECKPOINT,
                        Guard.Part.APPEND,
                        Guard.Part.SYNC)) {
                    // The rename comes last, so if the upgrade is still due, these locks are on the current guard file.
                    if (isDue(directory)) {
                        upgrade(directory, options);
                    }
                }
            }
        } catch (IOException e) {
            throw new StoreIoException("upgrade " + directory.path(), e);
        }
    }

    /** A store whose format file is damaged is left for a repair. */
    private static boolean isDue(StoreDirectory directory) throws IOException {
        int version = directory.formatVersion();
        return version >= 0 && (version < StoreDirectory.FORMAT_VERSION || Files.exists(nextGuard(directory)));
    }

    private static void upgrade(StoreDirectory directory, LogOptions options) throws IOException {
        Path nextGuard = nextGuard(directory);
        if (!Files.exists(nextGuard)) {
            directory.access().createFile(nextGuard);
        }
        directory.writeFormat(options.disk());
        options.disk().syncDirectory(directory.path());
        // A writer looks only while it has the append guard, so after this wait every writer's next turn starts with a
        // look. Waiting before the rename keeps that true even if this process is killed right after it.
        Patience wait = new Patience(Duration.ofNanos(2 * LogWriter.LOOK_NANOS));
        while (wait.pause()) {
            // Unlike a sleep, this is not cut short by an interrupt.
        }
        options.disk().rename(nextGuard, directory.guard());
    }

    private static Path nextGuard(StoreDirectory directory) {
        return directory.path().resolve("guard.new");
    }
}
