package dev.foldlog.internal.compactor.share;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.compactor.intake.Unreadable;
import dev.foldlog.internal.compactor.merge.OpenConflict;
import dev.foldlog.internal.compactor.merge.SaveAuthor;
import dev.foldlog.internal.compactor.merge.ShellWords;
import dev.foldlog.internal.compactor.publish.PublishNotes;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.lock.JobLock;
import dev.foldlog.internal.projector.state.Projector;
import dev.foldlog.internal.writer.commit.Appender;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HexFormat;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts jobs under {@code FILE.lock} for one handle, and knows whether the calling thread is part of one. */
public final class Jobs {
    private record ThreadJob(Thread thread, JobPass pass) {}

    private final StoreDirectory directory;
    private final LogReader log;
    private final Projector projector;
    private final FileKeeper keeper;
    private volatile @Nullable ThreadJob threadJob;

    public Jobs(LogReader log, Projector projector, FileKeeper keeper) {
        this.directory = log.directory();
        this.log = log;
        this.projector = projector;
        this.keeper = keeper;
    }

    /** Returns the job that the calling thread has begun, if any. Other threads are no part of it. */
    public @Nullable JobPass ofThisThread() {
        ThreadJob job = threadJob;
        return job != null && job.thread.equals(Thread.currentThread()) ? job.pass : null;
    }

    /** Returns the job that the calling thread has begun, or that this process was started by. */
    public @Nullable JobPass current() {
        JobPass pass = ofThisThread();
        return pass != null ? pass : JobPass.inherited(directory);
    }

    /** Takes the job lock, and makes the file current. If {@code exclusive}, other writers wait until the job ends. */
    public Held begin(
            String name, Duration staleAfter, boolean exclusive, Consumer<String> onWait, BooleanSupplier stopped) {
        if (Limits.checkText("the job's name", name).chars().anyMatch(Character::isISOControl)
                || name.equals(JobPass.PUBLISHER)) {
            throw new InvalidInputException("a job's name is one line of text, and not \"" + JobPass.PUBLISHER + "\"");
        }
        Consumer<String> onLongWait = message -> {
            if (JobPass.isHeldForLong(directory)) {
                onWait.accept(message);
            }
        };
        JobLock lock = JobLock.acquire(directory, log.options(), name, staleAfter, onLongWait, exclusive, stopped);
        try {
            long neededSeq = log.visibleSeq();
            if (exclusive) {
                // The first sync makes sure that the control file exists. The second waits for any write that began
                // before the signal was set.
                keeper.ownWriter().get().sync();
                ExclusiveJob.signal(
                        log, HexFormat.fromHexDigitsToLong(lock.holder().token()) | 1);
                neededSeq = keeper.ownWriter().get().sync();
            }
            keeper.publishUnderLock(null, neededSeq, FileKeeper.Urgency.WAITING);
            JobPass pass = new JobPass(
                    lock.holder().token(), PublishNotes.read(directory).publishedSeq(), null, null);
            threadJob = new ThreadJob(Thread.currentThread(), pass);
            return new Held(lock, pass, log.visibleSeq());
        } catch (RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    /**
     * A job that holds the lock. Closing it takes in what the job did to the file, publishes, and releases the lock.
     */
    public final class Held implements AutoCloseable {
        private final JobLock lock;
        private final long startHeadSeq;
        private JobPass pass;
        private boolean succeeded;
        private boolean closed;

        private Held(JobLock lock, JobPass pass, long startHeadSeq) {
            this.lock = lock;
            this.pass = pass;
            this.startHeadSeq = startHeadSeq;
        }

        public JobPass pass() {
            if (closed) {
                throw new IllegalStateException("the lock has been released");
            }
            return pass;
        }

        /** See {@link JobLock#running}. */
        public void running(long commandPid) {
            lock.running(commandPid);
        }

        /** Sets the actor and the note that the history gives to the job's changes. */
        public void creditTo(@Nullable String actor, @Nullable String note) {
            pass = new JobPass(pass().token(), pass.startSeq(), actor, note);
            threadJob = new ThreadJob(Thread.currentThread(), pass);
        }

        /** Declares that the job succeeded, so that its deletions apply too. */
        public void succeeded() {
            succeeded = true;
        }

        /**
         * Ends the job. If the job failed, the problems below cause only warnings, because the job has its own error to
         * report.
         *
         * @throws ConflictException if a part of what the job did was held back
         * @throws InvalidInputException if it left a file that does not parse
         */
        @Override
        public void close() {
            // By now the lock may be another job's, and so may whatever has become of the file.
            if (closed) {
                return;
            }
            closed = true;
            threadJob = null;
            Unreadable obstacle;
            try (lock) {
                keeper.ownWriter().ifOpened().ifPresent(Appender::drain);
                obstacle = finish();
                if (lock.holder().isExclusive()) {
                    ExclusiveJob.signal(log, ExclusiveJob.NONE);
                }
            }
            if (succeeded && obstacle != null) {
                throw new InvalidInputException("the job's changes were not taken in: " + obstacle.problem());
            }
            long heldBack =
                    OpenConflict.since(projector.current(), startHeadSeq).count();
            if (succeeded && heldBack > 0) {
                throw new ConflictException(
                        "the job's changes to " + heldBack + (heldBack == 1 ? " record" : " records")
                                + " were held back, and the rest was taken in; see `foldlog conflicts "
                                + ShellWords.quote(directory.file().toString()) + "`");
            }
        }

        private @Nullable Unreadable finish() {
            SaveAuthor author = pass.basis(directory, !succeeded);
            if (succeeded && !Files.exists(directory.file()) && keeper.reset(author)) {
                return null; // The store is empty, and the job wanted no file.
            }
            return keeper.publishUnderLock(author, log.visibleSeq(), FileKeeper.Urgency.WAITING)
                    .unreadable();
        }
    }
}
