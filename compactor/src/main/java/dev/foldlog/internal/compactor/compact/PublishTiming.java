package dev.foldlog.internal.compactor.compact;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.ConflictException;
import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.compactor.publish.PublishNotes;
import dev.foldlog.internal.compactor.share.FileKeeper;
import dev.foldlog.internal.compactor.share.JobPass;
import dev.foldlog.internal.compactor.share.Jobs;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.lock.JobLock;
import dev.foldlog.internal.writer.commit.Appender;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Decides when the file is published, and how long to wait for the job lock: on request, in the background when a
 * publish is due, and at close. {@link FileKeeper} does the publishing.
 */
final class PublishTiming {
    /** How long a closing writer waits for a job to release the job lock. */
    private static final Duration JOB_GRACE = Duration.ofSeconds(1);

    /** How much longer a handle rests if another published last. That one has the state in memory, so it goes first. */
    private static final long HANDICAP_MILLIS = 300;

    /** The least time between two attempts in the background. */
    private static final long RETRY_MILLIS = 900;

    private final StoreDirectory directory;
    private final LogReader log;
    private final Appender writer;
    private final FileKeeper keeper;
    private final Jobs jobs;

    // Only ifDue uses these three, and only the background thread calls it.
    private long currentAtSeq;
    private long ownNoteNumber = -1;
    private long nextLookNanos = System.nanoTime();

    PublishTiming(LogReader log, Appender writer, FileKeeper keeper, Jobs jobs) {
        this.directory = log.directory();
        this.log = log;
        this.writer = writer;
        this.keeper = keeper;
        this.jobs = jobs;
    }

    /** Makes the file current, and returns the seq that it shows. Outside a job, this waits for the job lock. */
    long now(FileKeeper.Urgency urgency) {
        writer.catchUp();
        JobPass job = jobs.current();
        long neededSeq = writer.sync();
        for (Patience patience = new Patience(log.options().timeout()); ; ) {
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

    /** Publishes unless the job lock is taken. */
    FileKeeper.Published tryNow() {
        return keeper.tryPublish(writer.sync(), FileKeeper.Urgency.WAITING);
    }

    /**
     * Publishes if the file is behind the log, and the pause that the last publish asked for is over. Returns whether
     * this call made the file current.
     */
    boolean ifDue(LongSupplier seqToShow) {
        if (System.nanoTime() - nextLookNanos < 0
                || (log.acknowledgedSeq() <= currentAtSeq && !keeper.holdsUnreadableSave())
                || !keeper.mayPublishUnasked()) {
            return false;
        }
        PublishNotes.Note last = PublishNotes.read(directory).lastPublished();
        long restMillis = last == null ? 0 : restMillisAfter(last);
        // An attempt leaves no note if it fails, meets a job or finds only bookkeeping changed. The next attempt is
        // put off here, or it would follow at once.
        nextLookNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(restMillis > 0 ? restMillis : RETRY_MILLIS);
        long seq = restMillis > 0
                ? -1
                : keeper.tryPublish(synced(seqToShow.getAsLong()), FileKeeper.Urgency.BACKGROUND)
                        .seq();
        if (seq < 0) {
            return false;
        }
        PublishNotes.Note now = PublishNotes.read(directory).lastPublished();
        if (now != null && (last == null || now.number() != last.number())) {
            ownNoteNumber = now.number();
        }
        currentAtSeq = seq;
        return true;
    }

    /**
     * Returns a seq that is on disk, and is at least the given one. If that one is on disk already, this does not sync,
     * which would cost a turn at the append lock.
     */
    private long synced(long seq) {
        return seq > 0 && log.syncedSeq() >= seq ? seq : writer.sync();
    }

    /** Returns what is left of the pause after a publish. If the clock has been set back since, nothing is left. */
    private long restMillisAfter(PublishNotes.Note last) {
        long sinceMillis = log.options().clock().millis() - last.timeMillis();
        long handicapMillis = last.number() == ownNoteNumber ? 0 : HANDICAP_MILLIS;
        return sinceMillis < 0 ? 0 : last.pauseMillis() + handicapMillis - sinceMillis;
    }

    /**
     * Gets this handle's own writes into the file. If another publisher holds the job lock, this waits up to the
     * timeout, since a publish is quick. It waits only briefly for a job, which publishes when it ends anyway. A handle
     * that wrote nothing tries once and does not wait.
     */
    void atClose() {
        long ownSeq = writer.lastWrittenSeq();
        // Inside a job, the file stays as the job found it until the job ends or asks for a publish.
        if (jobs.current() != null || (ownSeq == 0 && !(keeper.takeInEdits(null) && keeper.mayPublishUnasked()))) {
            return;
        }
        long neededSeq = synced(ownSeq);
        Patience patience = new Patience(log.options().timeout());
        Patience forJob = null;
        while (!(ownSeq > 0 && PublishNotes.read(directory).shows(ownSeq))
                && keeper.tryPublish(neededSeq, FileKeeper.Urgency.WAITING).isPending()
                && ownSeq > 0) {
            boolean job = JobPass.isHeldForLong(directory);
            if (job && forJob == null) {
                forJob = new Patience(JOB_GRACE);
            }
            if (!patience.pause() || (job && !requireNonNull(forJob).pause())) {
                String obstacle = directory.jobLock() + " is taken, " + JobLock.describeHolder(directory);
                log.options().warnings().accept("the write is safe in the log, but not yet in the file: " + obstacle);
                return;
            }
        }
    }
}
