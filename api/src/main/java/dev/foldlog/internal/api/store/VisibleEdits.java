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
 * Makes a handle's reads show what others have saved. A writer takes the edit into the log; a reader, which may write
 * nothing, merges it in private. Thread-safe.
 */
final class VisibleEdits {
    /** A look at the file costs several reads, so busy readers share one. */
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

    /** Like {@link #unlogged}, but looks however recent the last look was. */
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

    /** A read must not fail for what only a write needs, such as room on the disk. The next write reports it. */
    private static boolean takesIn(FileKeeper keeper) {
        try {
            return keeper.takeInEdits(null);
        } catch (StoreIoException | LockTimeoutException | DamagedException e) {
            return false;
        }
    }
}
