package dev.foldlog;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.compactor.share.JobPass;
import dev.foldlog.internal.compactor.share.Jobs;
import dev.foldlog.internal.log.lock.JobLock;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A hold on {@code FILE.lock}, from {@link Store#lock}. The thread that took the lock must close it. Closing takes the
 * changes that were made to the file meanwhile into the history. {@link Store#withLock} does both in one call.
 */
public final class HeldLock implements AutoCloseable {
    /** The usual age at which a lock from another host may be broken. */
    public static final Duration STALE_AFTER = JobLock.STALE_AFTER;

    /**
     * A shell script that holds a program back until the lock file names it. Otherwise, if this process were killed at
     * the wrong moment, the lock would seem free while the program still runs.
     */
    private static final String WAIT_UNTIL_NAMED =
            "until grep -qs \"^command=$$ \" \"$1\"; do kill -0 $PPID 2>/dev/null || exit 1; sleep 0.005; done; shift; exec \"$@\"";

    private final Jobs.Held job;
    private final Path lockFile;

    HeldLock(Jobs.Held job, Path lockFile) {
        this.job = job;
        this.lockFile = lockFile;
    }

    /**
     * Sets the actor and the note that the history gives the changes made to the file. Null leaves the default. Call it
     * on the thread that took the lock, before {@link #start}.
     */
    public void creditTo(@Nullable String actor, @Nullable String note) {
        job.creditTo(actor, note);
    }

    /**
     * Starts a program that shares this lock. Wait for it before you {@link #close}, which frees the lock in any case.
     * If this process dies, the lock stays taken while the program lives. The program's own foldlog commands do not
     * wait for the lock. This method changes the builder's command and environment.
     *
     * @throws IllegalStateException if the lock has been closed
     */
    public Process start(ProcessBuilder builder) throws IOException {
        List<String> words = new ArrayList<>(
                File.separatorChar == '/'
                        ? List.of("/bin/sh", "-c", WAIT_UNTIL_NAMED, "foldlog", lockFile.toString())
                        : List.of());
        words.addAll(builder.command());
        builder.environment().merge(JobPass.VARIABLE, job.pass().text(), (outer, own) -> outer + " " + own);
        Process process = builder.command(words).start();
        job.running(process.pid());
        return process;
    }

    /**
     * Declares that the work finished, so that {@link #close} applies all of its changes to the file. Without this
     * call, the work's deletions are held back as conflicts.
     */
    public void succeeded() {
        job.succeeded();
    }

    /**
     * Takes the changes to the file into the history, brings the file up to date, and frees the lock. It throws only if
     * {@link #succeeded} was called.
     *
     * @throws ConflictException if some of the changes were held back; the rest has been applied
     * @throws InvalidInputException if the file does not parse
     */
    @Override
    public void close() {
        job.close();
    }
}
