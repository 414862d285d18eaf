package dev.foldlog.internal.compactor.share;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.compactor.intake.EditIntake;
import dev.foldlog.internal.compactor.intake.Unreadable;
import dev.foldlog.internal.compactor.merge.SaveAuthor;
import dev.foldlog.internal.compactor.publish.FileStamp;
import dev.foldlog.internal.compactor.publish.PublishNotes;
import dev.foldlog.internal.compactor.publish.RightsFollower;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.lock.Guard;
import dev.foldlog.internal.log.lock.Holds;
import dev.foldlog.internal.log.lock.JobLock;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.projector.state.Projector;
import dev.foldlog.internal.writer.commit.Appender;
import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one handle's log and the file in step. It decides when edits may be taken in and when a publish may run, and
 * takes the locks for both. The work is done by {@link EditIntake} and {@link PublishAttempts}. Thread-safe.
 */
public final class FileKeeper implements AutoCloseable {
    /** How a publish treats a file that is not ready to be replaced. */
    public enum Urgency {
        /** The publish does not wait, and is left for later. */
        BACKGROUND,

        /**
         * The publish waits for a save in progress to end, and for a damaged file to have been still for long enough.
         */
        WAITING,

        /** The publish also replaces a save that does not parse. */
        FORCED
    }

    /**
     * What came of a publish.
     *
     * @param seq the seq that the file now shows, or -1 if the file was not made current
     * @param unreadable the unreadable save that was found, if any: it was left in place if {@code seq} is -1, and
     *     otherwise replaced
     */
    public record Published(long seq, @Nullable Unreadable unreadable) {
        static final Published NOT_YET = new Published(-1, null);

        /** Returns whether trying again at once could do more. */
        public boolean isPending() {
            return seq < 0 && unreadable == null;
        }
    }

    private interface Guarded<T> {
        T run() throws IOException;
    }

    private final StoreDirectory directory;
    private final LogReader log;
    private final LogOptions options;
    private final OwnWriter ownWriter;
    private final EditIntake intake;
    private final PublishAttempts attempts;
    private final RightsFollower rights;

    private final Object oneAtATime = new Object();

    /** {@code opener} must give a new writer that has no {@link SharingGate}; see {@link OwnWriter}. */
    public FileKeeper(LogReader log, Projector projector, Supplier<Appender> opener) {
        this.directory = log.directory();
        this.log = log;
        this.options = log.options();
        this.ownWriter = new OwnWriter(opener);
        this.intake = new EditIntake(log, projector, ownWriter::get);
        this.attempts = new PublishAttempts(log, projector, intake, ownWriter);
        this.rights = new RightsFollower(directory);
    }

    /** Returns whether nothing has been saved since the last look. This costs one stat. */
    public boolean isSettled() {
        return intake.watch().isSettled(rights);
    }

    /**
     * Takes in whatever has been saved. While a job is working on the file, this takes nothing and returns false,
     * unless the caller is part of that {@code job}.
     */
    public boolean takeInEdits(@Nullable JobPass job) {
        if (job == null && isSettled()) {
            return true;
        }
        rights.follow();
        if (intake.watch().settleIfKnown()) {
            intake.clearFinding();
            return true;
        }
        if (job == null && JobPass.runningJob(directory).isPresent()) {
            return false;
        }
        return guarded(() -> {
            // A job may have begun while this waited for the guard.
            boolean mayLook = job != null || JobPass.runningJob(directory).isEmpty();
            if (mayLook) {
                intake.run(job == null ? null : job.basis(directory, false), false);
            }
            return mayLook;
        });
    }

    /**
     * Like {@link #takeInEdits}, for the holder of {@code FILE.lock}. A small file is read even if its stamp is
     * unchanged, since a quick save may keep the stamp.
     */
    void takeInEditsUnderLock() {
        rights.follow();
        guarded(() -> intake.run(null, isSmall()));
    }

    /** See {@link EditIntake#reset}. */
    boolean reset(SaveAuthor job) {
        return guarded(() -> intake.reset(job));
    }

    public boolean holdsUnreadableSave() {
        return intake.unusualFinding() instanceof Unreadable;
    }

    /**
     * Returns whether a publish that nobody asked for may run. It may not if the file was removed and nothing was
     * written since, or if the file holds an unreadable save that must stay for now.
     */
    public boolean mayPublishUnasked() {
        if (intake.unusualFinding() instanceof Unreadable unreadable) {
            return unreadable.mayBeReplaced(options.clock().millis());
        }
        return !intake.isMissingAndIdle() || PublishNotes.read(directory).lastDone() == null;
    }

    /** Makes the file show at least {@code neededSeq}, unless {@code FILE.lock} is taken. */
    public Published tryPublish(long neededSeq, Urgency urgency) {
        log.requireInPlace();
        try (JobLock lock = JobLock.tryAcquire(directory, options, JobPass.PUBLISHER, JobLock.STALE_AFTER)) {
            if (lock != null && ExclusiveJob.token(log) != ExclusiveJob.NONE) {
                // The lock was free, so the job that gave the signal has died.
                ExclusiveJob.signal(log, ExclusiveJob.NONE);
            }
            return lock == null ? Published.NOT_YET : publishUnderLock(null, neededSeq, urgency);
        }
    }

    /**
     * Makes the file show at least {@code neededSeq}. The caller holds {@code FILE.lock}, or is part of the job that
     * does.
     */
    public Published publishUnderLock(@Nullable SaveAuthor job, long neededSeq, Urgency urgency) {
        Patience patience = new Patience(options.timeout());
        for (boolean first = true; ; first = false) {
            boolean distrustStamp = !first && intake.unusualFinding() == null;
            Published published = guarded(() -> attempts.attempt(job, neededSeq, urgency, distrustStamp || isSmall()));
            if (!published.isPending() || (urgency == Urgency.BACKGROUND && !first)) {
                return published;
            }
            if (!patience.pause() && !first) {
                throw patience.timedOut(
                        directory.file(), "which another program keeps changing without taking " + directory.jobLock());
            }
        }
    }

    /**
     * Returns whether the file is small enough to read before each publish. A large file is trusted by its stamp at
     * first, and is read while its successor is being written.
     */
    private boolean isSmall() throws IOException {
        FileStamp stamp = FileStamp.of(directory.file());
        return stamp != null && !stamp.isLarge();
    }

    /**
     * Runs work under the file's guard. This handle's own threads first queue on a monitor, which has no timeout,
     * because taking in a large edit may take longer than the wait for the guard allows.
     */
    private <T> T guarded(Guarded<T> work) {
        synchronized (oneAtATime) {
            log.requireInPlace();
            try (Holds holds = Holds.await(directory, options.timeout(), Guard.Part.FILE)) {
                log.requireInPlace();
                return work.run();
            } catch (IOException e) {
                throw new StoreIoException("bring " + directory.file() + " and its log into step", e);
            }
        }
    }

    OwnWriter ownWriter() {
        return ownWriter;
    }

    @Override
    public void close() {
        ownWriter.close();
    }
}
