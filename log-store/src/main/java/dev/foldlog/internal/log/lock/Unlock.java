package dev.foldlog.internal.log.lock;

import dev.foldlog.error.LockTimeoutException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.base.advice.Advice;
import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.log.disk.StoreDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Removes lock files on the user's request, including those that foldlog never breaks by itself. It works on a damaged
 * log, and where there is no log.
 */
public final class Unlock {
    private Unlock() {}

    /**
     * Returns a line for each lock that was removed.
     *
     * @param force whether to remove a lock that cannot be read, too
     * @throws LockTimeoutException if a holder is alive, or a lock cannot be read and is not forced
     */
    public static List<String> run(StoreDirectory directory, boolean force) {
        List<String> removed = new ArrayList<>();
        try (Guard guard = Files.isDirectory(directory.path()) ? Guard.open(directory) : null) {
            remove(directory.jobLock(), guard, Guard.Part.JOB, force, removed);
            remove(directory.appendLock(), guard, Guard.Part.APPEND, force, removed);
            return removed;
        } catch (IOException e) {
            throw new StoreIoException("unlock " + directory.file(), e);
        }
    }

    private static void remove(Path lock, @Nullable Guard guard, Guard.Part part, boolean force, List<String> removed)
            throws IOException {
        // A busy writer holds its locks only for moments, so this waits briefly before it reports a lock as held.
        for (Patience patience = new Patience(Duration.ofMillis(500)); ; ) {
            String holder;
            boolean alive;
            try (Guard.Hold hold = guard == null ? null : guard.tryLock(part)) {
                String text = Holder.readText(lock);
                if (text == null) {
                    return;
                }
                holder = LockFile.describe(lock, text);
                alive = (guard != null && hold == null)
                        || Holder.parse(text).filter(Holder::seenAlive).isPresent();
                if (!alive && (force || !LockFile.isUnreadable(lock, text)) && LockFile.deleteIfUnchanged(lock, text)) {
                    removed.add("removed " + lock + ", left by " + holder);
                    return;
                }
            }
            if (!patience.pause()) {
                throw new LockTimeoutException(lock + " is held by " + holder
                        + (alive
                                ? ", which is alive; let it finish, or stop it first"
                                : ", and foldlog cannot tell whether that is alive; if it is gone, " + Advice.FORCE));
            }
        }
    }
}
