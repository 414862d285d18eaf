package dev.foldlog.internal.compactor.intake;

import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.compactor.merge.OpenConflict;
import dev.foldlog.internal.compactor.merge.OutsideEdit;
import dev.foldlog.internal.compactor.merge.SaveAuthor;
import dev.foldlog.internal.compactor.publish.FileStamp;
import dev.foldlog.internal.compactor.publish.PublishNotes;
import dev.foldlog.internal.compactor.publish.ReplacedFiles;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.projector.state.Projector;
import dev.foldlog.internal.writer.commit.Appender;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes saves into the log, and remembers what it last found at the file's path. A caller that takes saves in must hold
 * the file's guard.
 */
public final class EditIntake {
    /** How long to keep reading the file again while it changes under the reader. */
    private static final Duration LONGEST_CHASE = Duration.ofSeconds(1);

    /** How long a replaced file is watched after the last write to it. */
    private static final Duration WATCHED_FOR = Duration.ofHours(1);

    private final StoreDirectory directory;
    private final LogReader log;
    private final LogOptions options;
    private final Projector projector;
    private final Supplier<Appender> writer;
    private final SaveReader reader;
    private final ReplacedFiles replaced;
    private final FileWatch watch;
    private long warnedOfFingerprint;

    /** What the last look found at the path, or null if that was a version that the log accounts for. */
    private volatile @Nullable Finding unusual;

    private volatile long missingSinceSeq;

    /** The {@code writer} must not look for edits before its commits, since that would call this class again. */
    public EditIntake(LogReader log, Projector projector, Supplier<Appender> writer) {
        this.directory = log.directory();
        this.log = log;
        this.options = log.options();
        this.projector = projector;
        this.writer = writer;
        this.reader = new SaveReader(log, projector);
        this.replaced = new ReplacedFiles(directory);
        this.watch = new FileWatch(directory);
    }

    public FileWatch watch() {
        return watch;
    }

    /**
     * Takes in every save that can be read, and returns what is then at the path. For the arguments, see {@link
     * SaveReader#canonical}.
     */
    public Finding run(@Nullable SaveAuthor job, boolean distrustStamp) throws IOException {
        if (directory.isOnCluster() && !watch.isSettled() && PublishNotes.fileIsEdited(directory)) {
            writer.get().catchUp();
        }
        Map<Path, @Nullable FileStamp> replacedStamps = takeInReplaced();
        Finding found = reader.canonical(job, distrustStamp);
        for (Patience patience = new Patience(LONGEST_CHASE); found instanceof Finding.Changing && patience.pause(); ) {
            found = reader.canonical(job, distrustStamp);
        }
        Finding result = found;
        if (found instanceof Finding.Saved saved) {
            result = new Finding.Known(saved.version(), note(saved, takeIn(saved)));
        } else if (found instanceof Finding.Known known) {
            result = renewed(known);
        } else if (found instanceof Unreadable unreadable) {
            warnOnce(unreadable);
        }
        watch.settle(found, replacedStamps);
        if (result instanceof Finding.Missing && !(unusual instanceof Finding.Missing)) {
            missingSinceSeq = log.acknowledgedSeq();
        }
        unusual = result instanceof Finding.Known ? null : result;
        return result;
    }

    /** Returns what the last look found at the path, or null if that was a version that the log accounts for. */
    public @Nullable Finding unusualFinding() {
        return unusual;
    }

    /** Notes that the path holds a version that the log accounts for, as it does after a publish. */
    public void clearFinding() {
        unusual = null;
    }

    /** Returns whether the last look found no file, and nothing has been written to the log since it went missing. */
    public boolean isMissingAndIdle() {
        return unusual instanceof Finding.Missing && log.acknowledgedSeq() <= missingSinceSeq;
    }

    /** Takes in an empty document, for a job that removed the file. Returns whether the store is empty now. */
    public boolean reset(SaveAuthor job) throws IOException {
        Finding.Saved empty = reader.reset(job);
        boolean isEmpty = note(empty, takeIn(empty)).showsState();
        missingSinceSeq = log.acknowledgedSeq();
        return isEmpty;
    }

    private Map<Path, @Nullable FileStamp> takeInReplaced() throws IOException {
        List<ReplacedFiles.Watched> all = replaced.list();
        Map<Path, @Nullable FileStamp> stamps = watch.stampsOf(all);
        for (ReplacedFiles.Watched watched : all) {
            Finding found = reader.replaced(watched);
            FileStamp stamp = stamps.get(watched.file());
            if (found instanceof Finding.Saved saved) {
                takeIn(saved);
                options.warnings()
                        .accept("a save of " + directory.file()
                                + " ended after the file had been replaced, and was taken in from " + watched.file());
            }
            if (found instanceof Unreadable unreadable && unreadable.isFinished()) {
                replaced.watch(new ReplacedFiles.Watched(
                        watched.file(),
                        watched.publishedSeq(),
                        unreadable.version().stamp().fingerprint()));
            } else if (found instanceof Unreadable || found instanceof Finding.Changing) {
                stamps.put(watched.file(), null);
            } else if (found != null
                    || stamp == null
                    || stamp.age(System.currentTimeMillis()).compareTo(WATCHED_FOR) > 0) {
                replaced.forget(watched);
                stamps.remove(watched.file());
            }
        }
        return stamps;
    }

    /**
     * Logs a save. If the log does not get all of it, because changes were held back or comments dropped, the save is
     * copied to {@code kept/}, since the next publish will replace the file.
     */
    private OutsideEdit.Taken takeIn(Finding.Saved saved) throws IOException {
        String name = directory.file().getFileName().toString();
        Instant now = options.clock().instant();
        Appender appender = writer.get();
        String keptName = directory.newKept(name, "edited", now).getFileName().toString();
        OutsideEdit.Taken taken = saved.edit().commit(appender, keptName);
        if (log.syncedSeq() < taken.lastSeq()) {
            writer.get().sync();
        }
        Optional<String> heldBack = taken.whole()
                ? Optional.empty()
                : OpenConflict.warningSince(projector.current(), taken.startSeq(), directory.file());
        if (heldBack.isPresent() || saved.edit().dropsComments()) {
            Path kept = directory.keep(options.disk(), name, "edited", now, new ByteArrayInputStream(saved.text()));
            heldBack.ifPresent(options.warnings());
            if (saved.edit().dropsComments()) {
                options.warnings()
                        .accept(directory.file()
                                + " was saved with comments, or in JSON trailing commas, which the next write drops; that version is kept as "
                                + kept);
            }
        }
        return taken;
    }

    private PublishNotes.Note note(Finding.Saved saved, OutsideEdit.Taken taken) throws IOException {
        PublishNotes notes = PublishNotes.read(directory);
        return notes.tookIn(
                options.disk(),
                directory.access(),
                taken.whole() ? taken.lastSeq() : notes.publishedSeq(),
                taken.whole(),
                saved.version().digest(),
                saved.fingerprint(),
                options.clock().millis());
    }

    /**
     * Notes the new stamp of a known version, so that other processes need not read the file to recognise it. The stamp
     * is new if the file was touched or copied, or if its publisher died before noting it.
     */
    private Finding renewed(Finding.Known known) throws IOException {
        long fingerprint = known.version().stamp().fingerprint();
        if (known.note().done() && known.note().fingerprint() == fingerprint) {
            return known;
        }
        if (!known.note().done()) {
            // The note must not reach the disk before the rename does, or the old version would look like an edit.
            options.disk().syncDirectory(directory.parent());
        }
        return new Finding.Known(
                known.version(),
                PublishNotes.read(directory).renew(options.disk(), directory.access(), known.note(), fingerprint));
    }

    /**
     * Warns once for each unreadable version. Damage and a file that is still open get no warning here, because every
     * save in place looks like that for a moment; they are reported when a publish replaces them.
     */
    private synchronized void warnOnce(Unreadable unreadable) {
        long fingerprint = unreadable.version().stamp().fingerprint();
        boolean passing = unreadable.diagnosis() == Unreadable.Diagnosis.DAMAGE || !unreadable.isFinished();
        if (!passing
                && fingerprint != warnedOfFingerprint
                && !unreadable.mayBeReplaced(options.clock().millis())) {
            warnedOfFingerprint = fingerprint;
            options.warnings().accept(unreadable.describe(directory.file()));
        }
    }
}
