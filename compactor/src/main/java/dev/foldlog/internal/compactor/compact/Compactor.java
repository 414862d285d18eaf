package dev.foldlog.internal.compactor.compact;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.DamagedException;
import dev.foldlog.error.FoldlogException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.base.threads.Threads;
import dev.foldlog.internal.compactor.publish.PublishNotes;
import dev.foldlog.internal.compactor.retain.Archiver;
import dev.foldlog.internal.compactor.retain.Retention;
import dev.foldlog.internal.compactor.share.FileKeeper;
import dev.foldlog.internal.compactor.share.JobPass;
import dev.foldlog.internal.compactor.share.Jobs;
import dev.foldlog.internal.log.DamageCheck;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.Scrubber;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.lock.JobLock;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.projector.state.Projector;
import dev.foldlog.internal.writer.commit.Appender;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/**
 * Runs in every writer: takes in edits as they are saved, checkpoints as the log grows, and publishes about once a second.
 * It does the last two on close as well.
 */
public final class Compactor implements AutoCloseable {
    /** Short enough that followers hear of an edit within a tenth of a second. */
    private static final Duration TICK = Duration.ofMillis(40);

    private static final Duration JOB_GRACE = Duration.ofSeconds(1);
    /** Whoever published last has the state in memory, so the others let it go first. */
    private static final Duration HANDICAP = Duration.ofMillis(300);
    /** A closing writer leaves the next process no more than this to replay. */
    private static final long CLOSING_TAIL_BYTES = 256 << 10;

    /** How far the writer may get during one round of this thread's work. */
    private static final long HEAD_START_BYTES = 512 << 20;

    private final StoreDirectory directory;
    private final LogOptions options;
    private final LogReader log;
    private final Appender writer;
    private final Checkpointer checkpointer;
    private final FileKeeper keeper;
    private final Jobs jobs;
    private final Archiver archiver;
    private final Scrubber scrubber;
    private final Retention retention;
    private final boolean publishes;
    private final CountDownLatch closing = new CountDownLatch(1);
    private final Thread thread = Threads.daemon("foldlog-compactor", this::run);

    /** Guards the checkpointer and the fields below. */
    private final ReentrantLock work = new ReentrantLock();

    private long currentAtSeq;
    private long publishedNote = -1;
    private long checkpointedAtBytes;
    private long nextLookNanos = System.nanoTime();
    private String lastProblem = "";

    /** Starts the background thread. Unless it {@code publishes}, it only writes checkpoints. */
    public Compactor(
            LogReader log, Projector projector, Appender writer, FileKeeper keeper, Jobs jobs, boolean publishes) {
        this.directory = log.directory();
        this.options = log.options();
        this.log = log;
        this.writer = writer;
        this.checkpointer = new Checkpointer(log, projector, writer);
        this.keeper = keeper;
        this.jobs = jobs;
        this.publishes = publishes;
        this.archiver = new Archiver(log);
        this.scrubber = new Scrubber(log);
        this.retention = new Retention(log, projector, writer, this::publish);

        thread.start();
    }

    /**
     * Makes the file current, and returns the seq that it shows.
     *
     * @throws ConflictException if it holds a save that does not parse
     */
    public long publish() {
        return publish(FileKeeper.Urgency.WAITING);
    }

    /** Checks and writes checkpoints, then publishes. With {@code force}, that replaces a save which does not parse. */
    public long compact(boolean force) {
        exclusively(() -> {
            DamageCheck.all(log);
            checkpointer.scrub();
            checkpointer.checkpoint(1);
        });
        return publish(force ? FileKeeper.Urgency.FORCED : FileKeeper.Urgency.WAITING);
    }

    private long publish(FileKeeper.Urgency urgency) {
        writer.catchUp();
        JobPass job = jobs.current();
        long neededSeq = writer.sync();
        for (Patience patience = new Patience(options.timeout()); ; ) {
            FileKeeper.Published published = job == null
                    ? keeper.tryPublish(neededSeq, urgency)
                    : keeper.publishUnderLock(job.basis(directory, false), neededSeq, urgency);
            if (published.seq() < 0 && published.unreadable() != null) {
                throw new ConflictException(
                        "cannot publish: " + published.unreadable().describe(directory.file()));
            }
            if (!published.isPending()) {
                return published.seq();
            }
            if (!patience.pause()) {
                throw patience.timedOut(directory.jobLock(), JobLock.describeHolder(directory));
            }
        }
    }

    /** Seals the log and compresses all of it. */
    public void archive() {
        exclusively(archiver::archiveAll);
    }

    /** Runs a prune or an erasure, and then makes the checkpoints again. */
    public <T> T retain(Function<Retention, T> change) {
        T result = change.apply(retention);
        exclusively(() -> checkpointer.checkpoint(CLOSING_TAIL_BYTES));
        return result;
    }

    /** Publishes unless the job lock is taken. */
    public FileKeeper.Published tryPublish() {
        return keeper.tryPublish(writer.sync(), FileKeeper.Urgency.WAITING);
    }

    private void run() {
        try {
            while (!closing.await(TICK.toNanos(), TimeUnit.NANOSECONDS)) {
                writer.allow(HEAD_START_BYTES);
                orWarn(() -> keeper.takeInEdits(null));
                orWarn(this::checkpointIfDue);
                orWarn(archiver::tick);
                orWarn(scrubber::tick);
                if (publishes) {
                    orWarn(this::publishIfDue);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void checkpointIfDue() {
        if (writer.writtenBytes() - checkpointedAtBytes > Projector.checkpointBytes() / 2) {
            checkpointedAtBytes = writer.writtenBytes();
            checkpointer.checkpoint(Projector.checkpointBytes() / 2);
        }
    }

    private void publishIfDue() {
        if (System.nanoTime() - nextLookNanos < 0
                || (log.acknowledgedSeq() <= currentAtSeq && !keeper.holdsUnreadableSave())
                || !keeper.mayPublishUnasked()) {
            return;
        }
        PublishNotes.Note last = PublishNotes.read(directory).lastPublished();
        boolean publishedLast = last != null && last.number() == publishedNote;
        long sinceMillis = last == null ? -1 : options.clock().millis() - last.timeMillis();
        long restMillis = last == null || sinceMillis < 0
                ? 0
                : last.pauseMillis() + (publishedLast ? 0 : HANDICAP.toMillis()) - sinceMillis;
        // A failure, a job, or changes to bookkeeping alone leave no note, and must not make this spin.
        nextLookNanos = System.nanoTime()
                + Duration.ofMillis(restMillis > 0 ? restMillis : 900).toNanos();
        long seq = restMillis > 0
                ? -1
                : keeper.tryPublish(writer.sync(), FileKeeper.Urgency.BACKGROUND)
                        .seq();
        if (seq >= 0) {
            PublishNotes.Note now = PublishNotes.read(directory).lastPublished();
            publishedNote =
                    now != null && (last == null || now.number() != last.number()) ? now.number() : publishedNote;
            currentAtSeq = seq;
            lastProblem = "";
            checkpointer.checkpoint(Projector.checkpointBytes());
        }
    }

    /** Waits for other compactors, which are quick, but only briefly for a job, which publishes when it ends. */
    private void publishOwnWrites() {
        long ownSeq = writer.lastWrittenSeq();
        if (ownSeq == 0 && !(keeper.takeInEdits(null) && keeper.mayPublishUnasked())) {
            return;
        }
        // A write that waited for its fsync needs no second turn for it.
        long neededSeq = ownSeq > 0 && log.syncedSeq() >= ownSeq ? ownSeq : writer.sync();
        Patience patience = new Patience(options.timeout());
        Patience forJob = null;
        while (!(ownSeq > 0 && PublishNotes.read(directory).shows(ownSeq))
                && keeper.tryPublish(neededSeq, FileKeeper.Urgency.WAITING).isPending()
                && ownSeq > 0) {
            boolean job = JobPass.isHeldForLong(directory);
            if (job && forJob == null) {
                forJob = new Patience(JOB_GRACE);
            }
            if (!patience.pause() || (job && !requireNonNull(forJob).pause())) {
                options.warnings()
                        .accept("the write is safe in the log, but not yet in the file: " + directory.jobLock()
                                + " is taken, " + JobLock.describeHolder(directory));
                return;
            }
        }
    }

    /** The writes are safe in the log whatever fails here, so it is a warning, and is given once. */
    private void orWarn(Runnable task) {
        exclusively(() -> {
            try {
                task.run();
            } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
                String problem = explain(e);
                if (!problem.equals(lastProblem)) {
                    options.warnings().accept(problem + " (the file may lag behind its log)");
                }
                lastProblem = problem;
            }
        });
    }

    /** Damage stops all writers, unless the real cause is that this handle's store has been replaced. */
    private String explain(Throwable failure) {
        try {
            if (failure instanceof DamagedException damage) {
                DamageCheck.mark(log, damage);
            }
            log.requireInPlace();
        } catch (StoreIoException replaced) {
            return replaced.getMessage();
        }
        return failure instanceof FoldlogException known ? known.getMessage() : "the compactor failed: " + failure;
    }

    private void exclusively(Runnable task) {
        work.lock();
        try {
            task.run();
        } finally {
            work.unlock();
        }
    }

    /** The writer must have drained, and still be open. */
    @Override
    public void close() {
        closing.countDown();
        Threads.join(thread);
        // Inside a job the file stays as the job found it, until the job ends or asks.
        if (publishes && jobs.current() == null) {
            orWarn(this::publishOwnWrites);
        }
        orWarn(() -> checkpointer.checkpoint(CLOSING_TAIL_BYTES));
        orWarn(archiver::onClose);
        orWarn(() -> {
            try (scrubber) {
                scrubber.onClose();
            }
        });
    }
}
