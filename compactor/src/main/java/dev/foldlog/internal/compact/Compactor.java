package dev.foldlog.internal.compact;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.DamagedException;
import dev.foldlog.error.FoldlogException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.disk.StoreDirectory;
import dev.foldlog.internal.lock.Guard;
import dev.foldlog.internal.lock.Holder;
import dev.foldlog.internal.lock.JobLock;
import dev.foldlog.internal.lock.Patience;
import dev.foldlog.internal.log.DamageCheck;
import dev.foldlog.internal.log.LogOptions;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.Threads;
import dev.foldlog.internal.publish.EditIntake;
import dev.foldlog.internal.publish.PublishNotes;
import dev.foldlog.internal.publish.Publisher;
import dev.foldlog.internal.retain.Archiver;
import dev.foldlog.internal.retain.Retention;
import dev.foldlog.internal.state.Projector;
import dev.foldlog.internal.transaction.Limits;
import dev.foldlog.internal.write.Appender;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs in every writer: checkpoints as the log grows, publishes about once a second, and does both on close. */
public final class Compactor implements AutoCloseable {
    /** The name in {@code FILE.lock} while a compactor holds it, which is never for long. */
    public static final String LOCK_NAME = "foldlog publish";

    private static final Duration TICK = Duration.ofMillis(100);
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
    private final Publisher publisher;
    private final Archiver archiver;
    private final Retention retention;
    private final boolean publishes;
    private final CountDownLatch closing = new CountDownLatch(1);
    private final Thread thread = Threads.daemon("foldlog-compactor", this::run);

    /** Guards the publisher, the checkpointer and the fields below. */
    private final ReentrantLock work = new ReentrantLock();

    private long currentAtSeq;
    private long checkpointedAtBytes;
    private long nextLookNanos = System.nanoTime();
    private String lastProblem = "";

    /** The job that this handle holds the lock for. */
    private volatile @Nullable JobPass ownJob;

    /** Starts the background thread. Unless it {@code publishes}, it only writes checkpoints. */
    public Compactor(LogReader log, Projector projector, Appender writer, boolean publishes) {
        this.directory = log.directory();
        this.options = log.options();
        this.log = log;
        this.writer = writer;
        this.checkpointer = new Checkpointer(log, projector, writer);
        this.publisher = new Publisher(log, projector, writer);
        this.publishes = publishes;
        this.archiver = new Archiver(log);
        this.retention = new Retention(log, projector, writer, this::publish);

        thread.start();
    }

    /** Makes the file current, and returns the seq that it shows. */
    public long publish() {
        writer.catchUp();
        Patience patience = new Patience(options.timeout());
        long seq;
        JobPass pass = job();
        while ((seq = pass == null ? tryPublish() : tryPublishInJob(pass.startNote())) < 0) {
            if (!patience.pause()) {
                throw patience.timedOut(directory.jobLock(), JobLock.describeHolder(directory));
            }
        }
        return seq;
    }

    /** Checks and writes checkpoints, then publishes. */
    public long compact() {
        exclusively(() -> {
            DamageCheck.all(log);
            checkpointer.scrub();
            checkpointer.checkpoint(1);
        });
        return publish();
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

    /** Like {@link #publish}, but returns -1 at once if the job lock is taken. */
    public long tryPublish() {
        work.lock();
        try (JobLock lock = JobLock.tryAcquire(directory, options, LOCK_NAME, JobLock.STALE_AFTER)) {
            if (lock == null) {
                return -1;
            }
            currentAtSeq = publisher.publish(EditIntake.NO_JOB);
            return currentAtSeq;
        } finally {
            work.unlock();
        }
    }

    /** Returns the job that this handle runs inside, if any. */
    public @Nullable JobPass job() {
        JobPass own = ownJob;
        return own != null ? own : JobPass.find(directory, System.getenv(JobPass.VARIABLE));
    }

    /** Takes the job lock, and makes the file current. */
    public HeldJob beginJob(String name, Duration staleAfter, Consumer<String> onWait) {
        if (Limits.checkText("the job's name", name).chars().anyMatch(Character::isISOControl)
                || name.equals(LOCK_NAME)) {
            throw new InvalidInputException("a job's name is one line of text, and not \"" + LOCK_NAME + "\"");
        }
        JobLock lock = JobLock.acquire(directory, options, name, staleAfter, onWait);
        try {
            writer.catchUp();
            endJob(EditIntake.NO_JOB);
            PublishNotes.Note start = PublishNotes.read(directory).lastDone();
            JobPass pass = new JobPass(lock.holder().token(), start == null ? 0 : start.number());
            ownJob = pass;
            return new HeldJob(this, lock, pass);
        } catch (RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    void endJob(long jobNote) {
        ownJob = null;
        for (Patience patience = new Patience(options.timeout()); tryPublishInJob(jobNote) < 0; ) {
            if (!patience.pause()) {
                throw patience.timedOut(directory.file(), "which a command inside the job is publishing");
            }
        }
    }

    private long tryPublishInJob(long jobNote) {
        work.lock();
        try (Guard guard = Guard.open(directory);
                Guard.Hold hold = guard.tryLock(Guard.Part.INSIDE_JOB)) {
            return hold == null ? -1 : publisher.publish(jobNote);
        } catch (IOException e) {
            throw new StoreIoException("publish " + directory.file(), e);
        } finally {
            work.unlock();
        }
    }

    private void run() {
        try {
            while (!closing.await(TICK.toNanos(), TimeUnit.NANOSECONDS)) {
                writer.allow(HEAD_START_BYTES);
                orWarn(this::checkpointIfDue);
                orWarn(archiver::tick);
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
        if (System.nanoTime() - nextLookNanos < 0) {
            return;
        }
        boolean publishedLast = publisher.fileLooksUnchanged();
        if (publishedLast && log.acknowledgedSeq() <= currentAtSeq) {
            return;
        }
        PublishNotes.Note last = PublishNotes.read(directory).lastDone();
        long sinceMillis = last == null ? -1 : options.clock().millis() - last.timeMillis();
        long restMillis = last == null || sinceMillis < 0
                ? 0
                : last.pauseMillis() + (publishedLast ? 0 : HANDICAP.toMillis()) - sinceMillis;
        // A failure, a job, or changes to bookkeeping alone leave no note, and must not make this spin.
        nextLookNanos = System.nanoTime()
                + Duration.ofMillis(restMillis > 0 ? restMillis : 900).toNanos();
        if (restMillis <= 0 && tryPublish() >= 0) {
            lastProblem = "";
            checkpointer.checkpoint(Projector.checkpointBytes());
        }
    }

    /** Waits for other compactors, which are quick, but only briefly for a job, which publishes when it ends. */
    private void publishOwnWrites() {
        long ownSeq = writer.lastWrittenSeq();
        Patience patience = new Patience(options.timeout());
        Patience forJob = null;
        while (!(ownSeq > 0 && PublishNotes.read(directory).publishedSeq() >= ownSeq)
                && tryPublish() < 0
                && ownSeq > 0) {
            String text = JobLock.readText(directory);
            boolean job = text != null
                    && Holder.parse(text)
                            .filter(holder -> holder.name().equals(LOCK_NAME))
                            .isEmpty();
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
                if (e instanceof DamagedException damage) {
                    DamageCheck.mark(directory, damage);
                }
                String problem =
                        e instanceof FoldlogException ? String.valueOf(e.getMessage()) : "the compactor failed: " + e;
                if (!problem.equals(lastProblem)) {
                    options.warnings().accept(problem + " (the file may lag behind its log)");
                }
                lastProblem = problem;
            }
        });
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
        if (publishes && job() == null) {
            orWarn(this::publishOwnWrites);
        }
        orWarn(() -> checkpointer.checkpoint(CLOSING_TAIL_BYTES));
        orWarn(archiver::onClose);
    }
}
