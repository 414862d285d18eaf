package dev.foldlog.internal.api.store;

import dev.foldlog.error.DamagedException;
import dev.foldlog.error.LockTimeoutException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.compactor.intake.EditPreview;
import dev.foldlog.internal.compactor.share.FileKeeper;
import dev.foldlog.internal.compactor.share.JobPass;
import dev.foldlog.internal.compactor.share.Jobs;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.projector.state.Projector;
import dev.foldlog.internal.projector.state.View;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Makes a handle's reads show the edits that other programs have saved to the file. A handle that writes takes the edit
 * into the log. A read-only handle must write nothing, so it merges the edit into a private view. Thread-safe.
 */
final class VisibleEdits {
    /**
     * The least time between two checks of the file. A check costs as much as several reads, so busy readers share one.
     */
    private static final long LOOK_NANOS = 1_000_000;

    private record Writer(FileKeeper keeper, Jobs jobs) {}

    private final StoreDirectory directory;
    private final EditPreview preview;
    private volatile @Nullable Writer writer;
    private volatile long lookedNanos = System.nanoTime() - LOOK_NANOS;

    VisibleEdits(LogReader log, Projector projector) {
        this.directory = log.directory();
        this.preview = new EditPreview(log, projector);
    }

    void takeInThrough(FileKeeper keeper, Jobs jobs) {
        writer = new Writer(keeper, jobs);
    }

    /** Returns the state with an edit that the log lacks, or null if the log's own state is the one to show. */
    @Nullable
    View unlogged(long nowNanos) {
        Writer own = writer;
        return nowNanos - lookedNanos < LOOK_NANOS && (own == null || own.jobs.ofThisThread() == null) ? null : look();
    }

    /** Like {@link #unlogged}, but always checks the file, even if it was checked a moment ago. */
    @Nullable
    View look() {
        Writer own = writer;
        View merged = null;
        if (own == null || !takesIn(own.keeper)) {
            JobPass job = own != null ? own.jobs.current() : JobPass.inherited(directory);
            merged = preview.merged(
                    job == null ? null : job.basis(directory, false),
                    () -> JobPass.runningJob(directory).isPresent());
        }
        lookedNanos = System.nanoTime() - (merged == null ? 0 : LOOK_NANOS);
        return merged;
    }

    /** Returns whether something was saved that a writer has not dealt with yet. */
    boolean arePending() {
        Writer own = writer;
        return own != null && !own.keeper.isSettled();
    }

    Optional<String> problem() throws IOException {
        return preview.problem();
    }

    /**
     * Tries to take an edit into the log. A failure returns false, because a read must not fail for lack of something
     * that only a write needs, such as room on the disk. The next write reports the failure.
     */
    private static boolean takesIn(FileKeeper keeper) {
        try {
            return keeper.takeInEdits(null);
        } catch (StoreIoException | LockTimeoutException | DamagedException e) {
            return false;
        }
    }
}
