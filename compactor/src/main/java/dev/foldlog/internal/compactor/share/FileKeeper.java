package dev.foldlog.internal.compactor.share;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.compactor.git.WorkTree;
import dev.foldlog.internal.compactor.intake.EditIntake;
import dev.foldlog.internal.compactor.intake.Finding;
import dev.foldlog.internal.compactor.intake.Unreadable;
import dev.foldlog.internal.compactor.merge.Basis;
import dev.foldlog.internal.compactor.publish.FileStamp;
import dev.foldlog.internal.compactor.publish.PublishNotes;
import dev.foldlog.internal.compactor.publish.Publisher;
import dev.foldlog.internal.compactor.publish.ReplacedFiles;
import dev.foldlog.internal.compactor.publish.RightsFollower;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.control.Control;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.lock.Guard;
import dev.foldlog.internal.log.lock.Holds;
import dev.foldlog.internal.log.lock.JobLock;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.projector.state.Projector;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.commit.Appender;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one handle's log and the file in step: it takes in edits, and it publishes. Thread-safe.
 *
 * <p>A commit waits for this class, in {@link SharingGate}. So that this class never waits for that commit in turn, it has a
 * writer of its own, which is opened when it is first needed.
 */
public final class FileKeeper implements AutoCloseable {
    /** How a publish treats a file that is not ready to be replaced. */
    public enum Urgency {
        /** It gives up at once. */
        BACKGROUND,

        /** It waits for a save in progress, and for damage to have been still. */
        WAITING,

        /** It also replaces a save that does not parse. */
        FORCED
    }

    /**
     * What came of a publish.
     *
     * @param seq that the file shows, or -1 if it was not made current
     * @param unreadable the save that was left in place, if that is why; or the one that was replaced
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
    private final Projector projector;
    private final Supplier<Appender> opener;
    private final EditIntake intake;
    private final Publisher publisher;
    private final RightsFollower rights;

    private final Object oneAtATime = new Object();

    private volatile @Nullable Appender ownWriter;
    private boolean closed;

    /** What the last look found, unless that was a known version. */
    private volatile @Nullable Finding unusual;

    private volatile long missingSinceSeq;

    /** {@code opener} gives a new writer with no gate. */
    public FileKeeper(LogReader log, Projector projector, Supplier<Appender> opener) {
        this.directory = log.directory();
        this.log = log;
        this.options = log.options();
        this.projector = projector;
        this.opener = opener;
        this.intake = new EditIntake(log, projector, this::ownWriter);
        this.publisher = new Publisher(directory, options);
        this.rights = new RightsFollower(directory);
    }

    /** Returns whether nothing has been saved since the last look. This costs one stat. */
    public boolean isSettled() {
        return intake.watch().isSettled(rights);
    }

    /**
     * Takes in whatever has been saved. Returns false, and takes nothing, while the file is in the hands of a job, unless
     * the caller is part of that {@code job}.
     */
    public boolean takeInEdits(@Nullable JobPass job) {
        if (job == null && isSettled()) {
            return true;
        }
        rights.follow();
        if (intake.watch().settleIfKnown()) {
            unusual = null;
            return true;
        }
        if (job == null && JobPass.runningJob(directory).isPresent()) {
            return false;
        }
        return guarded(() -> {
            // A job may have begun while this waited for the guard.
            boolean mayLook = job != null || JobPass.runningJob(directory).isEmpty();
            if (mayLook) {
                look(job == null ? null : job.basis(directory, false), false);
            }
            return mayLook;
        });
    }

    /** Like {@link #takeInEdits}, for the holder of {@code FILE.lock}. It reads a small file whatever its stamp says. */
    void takeInEditsUnderLock() {
        rights.follow();
        guarded(() -> look(null, isSmall()));
    }

    /** See {@link EditIntake#reset}. */
    boolean reset(Basis job) {
        return guarded(() -> {
            boolean empty = intake.reset(job);
            missingSinceSeq = log.acknowledgedSeq();
            return empty;
        });
    }

    public boolean holdsUnreadableSave() {
        return unusual instanceof Unreadable;
    }

    /** Returns false if the file is missing and nothing was written since, or if it holds a save that must stay. */
    public boolean mayPublishUnasked() {
        Finding found = unusual;
        if (found instanceof Unreadable unreadable) {
            return unreadable.mayBeReplaced(options.clock().millis());
        }
        return !(found instanceof Finding.Missing)
                || log.acknowledgedSeq() > missingSinceSeq
                || PublishNotes.read(directory).lastDone() == null;
    }

    /** Makes the file show at least {@code neededSeq}, unless {@code FILE.lock} is taken. */
    public Published tryPublish(long neededSeq, Urgency urgency) {
        log.requireInPlace();
        try (JobLock lock = JobLock.tryAcquire(directory, options, JobPass.PUBLISHER, JobLock.STALE_AFTER)) {
            if (lock != null && log.get(Control.Field.EXCLUSIVE_JOB) != 0) {
                signalExclusiveJob(0); // Its holder has died.
            }
            return lock == null ? Published.NOT_YET : publishUnderLock(null, neededSeq, urgency);
        }
    }

    /** Makes the file show at least {@code neededSeq}. The caller holds {@code FILE.lock}, or is part of the job that does. */
    public Published publishUnderLock(@Nullable Basis job, long neededSeq, Urgency urgency) {
        Patience patience = new Patience(options.timeout());
        for (boolean first = true; ; first = false) {
            boolean distrustStamp = !first && unusual == null;
            Published published = guarded(() -> attempt(job, neededSeq, urgency, distrustStamp || isSmall()));
            if (!published.isPending() || (urgency == Urgency.BACKGROUND && !first)) {
                return published;
            }
            if (!patience.pause() && !first) {
                throw patience.timedOut(
                        directory.file(), "which another program keeps changing without taking " + directory.jobLock());
            }
        }
    }

    private Published attempt(@Nullable Basis job, long neededSeq, Urgency urgency, boolean distrustStamp)
            throws IOException {
        publisher.tidy(PublishNotes.read(directory));
        Finding found = look(job, distrustStamp);
        if (found instanceof Finding.Changing || (urgency == Urgency.BACKGROUND && gitIsBusy())) {
            return Published.NOT_YET;
        }
        Unreadable unreadable = found instanceof Unreadable broken ? broken : null;
        if (unreadable != null
                && urgency != Urgency.FORCED
                && !unreadable.mayBeReplaced(options.clock().millis())) {
            // Damage is replaced in a moment, unless it turns out to be a save in progress.
            return unreadable.kind() == Unreadable.Kind.DAMAGE ? Published.NOT_YET : new Published(-1, unreadable);
        }
        long syncedSeq = log.syncedSeq();
        View view = projector.at(
                syncedSeq >= Math.max(1, neededSeq) ? syncedSeq : ownWriter().sync());
        PublishNotes notes = PublishNotes.read(directory);
        Finding.Known known = found instanceof Finding.Known version ? version : null;
        boolean wasRemoved = found instanceof Finding.Missing
                && notes.lastDone() != null
                && notes.lastDone().fingerprint() != 0;
        if (!publisher.publish(
                view,
                notes,
                known != null ? known.version() : unreadable != null ? unreadable.version() : null,
                known == null ? null : known.note(),
                kept -> options.warnings()
                        .accept(requireNonNull(unreadable).problem() + "; it is kept as " + kept
                                + ", and published again from its log"))) {
            return Published.NOT_YET;
        }
        if (wasRemoved) {
            options.warnings()
                    .accept(
                            directory.file()
                                    + " was missing, and is published again from its log; to start over on purpose, remove it inside `foldlog lock`");
        }
        unusual = null;
        // A save that reached the old file during the rename is taken in at once.
        boolean savedMeanwhile = !intake.watch().settleIfKnown()
                && new ReplacedFiles(directory).list().stream().anyMatch(replaced -> replaced.fingerprint() == 0);
        return savedMeanwhile && urgency != Urgency.BACKGROUND && unreadable == null
                ? Published.NOT_YET
                : new Published(view.seq(), unreadable);
    }

    private Finding look(@Nullable Basis job, boolean distrustStamp) throws IOException {
        Finding found = intake.run(job, distrustStamp);
        if (found instanceof Finding.Missing && !(unusual instanceof Finding.Missing)) {
            missingSinceSeq = log.acknowledgedSeq();
        }
        unusual = found instanceof Finding.Known ? null : found;
        return found;
    }

    /** A large file is read while its successor is written, and until then its stamp must do. */
    private boolean isSmall() throws IOException {
        FileStamp stamp = FileStamp.of(directory.file());
        return stamp != null && !stamp.isLarge();
    }

    private boolean gitIsBusy() {
        WorkTree tree = WorkTree.around(directory.file());
        return tree != null && tree.isBusy();
    }

    void signalExclusiveJob(long token) {
        try {
            Control.openForWriting(directory, options.disk()).set(Control.Field.EXCLUSIVE_JOB, token);
        } catch (IOException e) {
            throw new StoreIoException("write to " + directory.path(), e);
        }
    }

    synchronized Appender ownWriter() {
        if (closed) {
            throw new IllegalStateException("the store is closed");
        }
        Appender writer = ownWriter != null ? ownWriter : opener.get();
        ownWriter = writer;
        return writer;
    }

    /** Returns the writer of {@link #ownWriter}, if it has been opened. */
    Optional<Appender> openedWriter() {
        return Optional.ofNullable(ownWriter);
    }

    /** A large edit may take longer than the timeout. That is no reason to give up on this handle's own other thread. */
    private <T> T guarded(Guarded<T> work) {
        synchronized (oneAtATime) {
            return underGuard(work);
        }
    }

    private <T> T underGuard(Guarded<T> work) {
        log.requireInPlace();
        try (Holds holds = Holds.await(directory, options.timeout(), Guard.Part.FILE)) {
            log.requireInPlace();
            return work.run();
        } catch (IOException e) {
            throw new StoreIoException("bring " + directory.file() + " and its log into step", e);
        }
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        openedWriter().ifPresent(Appender::close);
    }
}
