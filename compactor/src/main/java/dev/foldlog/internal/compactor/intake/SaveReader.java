package dev.foldlog.internal.compactor.intake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.compactor.git.WorkTree;
import dev.foldlog.internal.compactor.merge.OutsideEdit;
import dev.foldlog.internal.compactor.merge.SaveAuthor;
import dev.foldlog.internal.compactor.merge.Sharing;
import dev.foldlog.internal.compactor.publish.FileStamp;
import dev.foldlog.internal.compactor.publish.FileVersion;
import dev.foldlog.internal.compactor.publish.PublishNotes;
import dev.foldlog.internal.compactor.publish.ReplacedFiles;
import dev.foldlog.internal.format.json.SourceText;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.Machine;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.state.Projector;
import dev.foldlog.internal.projector.state.View;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Looks at a file, and says what is there. It takes no lock and writes nothing. */
final class SaveReader {
    /** Longer than a tick of the clock that dates files, so that a later save gets another stamp. */
    private static final Duration TICK = Duration.ofMillis(10);

    /**
     * How long to wait for a save to become a tick old. There is a limit so that a program which saves without a pause
     * cannot hold writers up for good.
     */
    private static final Duration LONGEST_WAIT = Duration.ofMillis(200);

    private static final Duration LONGEST_WAIT_FOR_GIT = Duration.ofSeconds(10);

    private final LogReader log;
    private final Projector projector;
    private final StoreDirectory directory;
    private final String source;
    private volatile @Nullable Unreadable lastUnreadable;

    SaveReader(LogReader log, Projector projector) {
        this.log = log;
        this.projector = projector;
        this.directory = log.directory();
        this.source = directory.file().toString();
    }

    /**
     * Looks at the canonical file.
     *
     * @param job what is known of the job that the caller is part of, if any
     * @param distrustStamp whether to read a file whose stamp is that of a known version
     */
    Finding canonical(@Nullable SaveAuthor job, boolean distrustStamp) throws IOException {
        Path file = directory.file();
        FileStamp stamp = FileStamp.of(file);
        // The notes are read after the stamp. A publisher writes its note before its rename, so these notes cover any
        // published version that the stamp can belong to.
        PublishNotes notes = PublishNotes.read(directory);
        if (stamp == null) {
            return new Finding.Missing();
        }
        PublishNotes.Note note = notes.explain(stamp);
        if (note != null && (!distrustStamp || Arrays.equals(digestIfThere(file), note.digest()))) {
            return new Finding.Known(new FileVersion(stamp, note.digest()), note);
        }
        Unreadable before = lastUnreadable;
        if (before != null
                && !distrustStamp
                && job == null
                && before.version().stamp().fingerprint() == stamp.fingerprint()) {
            return before;
        }
        WorkTree tree = WorkTree.around(file);
        for (Patience patience = new Patience(LONGEST_WAIT_FOR_GIT);
                tree != null && tree.isBusy() && patience.pause(); ) {
            // Git writes the file before its index, so wait until the index can tell whether git wrote this version.
        }
        // Without notes, nothing says which state the file showed. It is then compared with the newest, and each
        // difference is judged by the history.
        long shownSeq = notes.lastDone() == null ? Long.MAX_VALUE : notes.publishedSeq();
        Finding found =
                read(file, stamp, notes, fileId(), shownSeq, job != null, () -> author(tree, stamp, job, notes));
        lastUnreadable = found instanceof Unreadable unreadable && unreadable.isFinished() ? unreadable : null;
        return found;
    }

    /**
     * Looks at a file that a publish has replaced. Returns null if nothing was written to it since it was last read.
     */
    @Nullable
    Finding replaced(ReplacedFiles.Watched watched) throws IOException {
        FileStamp stamp = FileStamp.of(watched.file());
        if (stamp == null || stamp.fingerprint() == watched.fingerprint()) {
            return stamp == null ? new Finding.Missing() : null;
        }
        PublishNotes notes = PublishNotes.read(directory);
        return read(watched.file(), stamp, notes, 0, watched.publishedSeq(), false, () -> SaveAuthor.UNKNOWN);
    }

    private Finding read(
            Path file,
            FileStamp stamp,
            PublishNotes notes,
            long fileId,
            long publishedSeq,
            boolean inJob,
            Supplier<SaveAuthor> findAuthor)
            throws IOException {
        for (Patience patience = new Patience(LONGEST_WAIT); !isOlderThanTick(stamp) && patience.pause(); ) {
            // Wait until any later save would get another stamp. If one comes meanwhile, the check after the reading
            // finds it.
        }
        long fingerprint = isOlderThanTick(stamp) ? stamp.fingerprint() : 0;
        byte[] text = null;
        InvalidInputException tooLarge = null;
        try {
            text = FileStamp.read(file);
        } catch (NoSuchFileException e) {
            return new Finding.Changing();
        } catch (InvalidInputException e) {
            tooLarge = e;
        }
        FileVersion version =
                new FileVersion(stamp, text != null ? Digests.sha256().digest(text) : digestIfThere(file));
        if (!FileStamp.unchanged(stamp, file)) {
            return new Finding.Changing();
        }
        PublishNotes.Note note = notes.explain(version.digest());
        if (note != null) {
            return new Finding.Known(version, note);
        }
        if (text == null) {
            return new Unreadable(
                    version,
                    Unreadable.Diagnosis.PENDING,
                    requireNonNull(tooLarge).getMessage());
        }
        SaveAuthor author = findAuthor.get();
        OutsideEdit.SavedFile from = new OutsideEdit.SavedFile(source, fileId, publishedSeq, Forgotten.seq(directory));
        Finding found = parse(
                file, version, fingerprint, text, from, author, author.isGit() || (inJob && author.isVouchedFor()));
        return author.isGit() && found instanceof Unreadable broken && broken.diagnosis() == Unreadable.Diagnosis.DAMAGE
                ? new Unreadable(version, Unreadable.Diagnosis.WORK, broken.problem())
                : found;
    }

    /**
     * Parses and judges a save. The first part of a JSON text never parses, but that of a TDL text may. So unless a TDL
     * save is known to be {@code finished}, it is checked for being cut short or still open for writing.
     */
    private Finding parse(
            Path file,
            FileVersion version,
            long fingerprint,
            byte[] text,
            OutsideEdit.SavedFile from,
            SaveAuthor author,
            boolean finished)
            throws IOException {
        boolean tdl = projector.current().layout().isTdl();
        Unreadable conflicted = tdl ? Unreadable.conflicted(source, version, text) : null;
        if (conflicted != null) {
            return conflicted;
        }
        if (SourceText.isBlank(text) && !(tdl && finished)) {
            return new Unreadable(version, Unreadable.Diagnosis.DAMAGE, source + " is empty");
        }
        OutsideEdit edit;
        try {
            edit = new OutsideEdit(log, projector, from, text, author);
        } catch (InvalidInputException e) {
            return Unreadable.of(source, version, text, e);
        }
        if (tdl && !finished) {
            if (edit.isCutShort(text)) {
                return new Unreadable(
                        version,
                        Unreadable.Diagnosis.DAMAGE,
                        source + " is cut short at " + SourceText.place(text, text.length));
            }
            if (Machine.isOpenForWriting(file)) {
                return new Unreadable(
                        version,
                        Unreadable.Diagnosis.UNFINISHED,
                        source + " is still being written by another program");
            }
            if (!FileStamp.unchanged(version.stamp(), file)) {
                return new Finding.Changing();
            }
        }
        return new Finding.Saved(version, fingerprint, text, edit);
    }

    /** Returns the save of an empty document, which is what a job means by removing the file. */
    Finding.Saved reset(SaveAuthor job) throws IOException {
        PublishNotes notes = PublishNotes.read(directory);
        Layout layout = projector.current().layout();
        byte[] text = (layout.isTdl() ? "" : layout.requireShape("").isArray() ? "[]\n" : "{}\n").getBytes(UTF_8);
        FileStamp none = new FileStamp(null, 0, FileTime.fromMillis(0));
        FileVersion version = new FileVersion(none, Digests.sha256().digest(text));
        OutsideEdit.SavedFile from = new OutsideEdit.SavedFile(source, fileId(), notes.publishedSeq(), 0);
        return new Finding.Saved(version, 0, text, new OutsideEdit(log, projector, from, text, job));
    }

    private SaveAuthor author(@Nullable WorkTree tree, FileStamp stamp, @Nullable SaveAuthor job, PublishNotes notes) {
        if (tree != null && tree.wrote(stamp.modified(), stamp.size())) {
            return SaveAuthor.GIT;
        }
        if (job != null || notes.lastDone() == null) {
            return requireNonNullElse(job, SaveAuthor.UNKNOWN);
        }
        View now = projector.current();
        PublishNotes.Note published = notes.lastPublished();
        boolean resolvesMerge =
                tree != null && tree.conflictedSince(published == null ? 0 : published.timeMillis() - TICK.toMillis());
        // If git wrote a version that was edited before foldlog took it in, the edit started from git's version, and is
        // not stale.
        boolean editsCheckout =
                tree != null && tree.wroteAnotherSince(notes.lastDone().timeMillis(), stamp.modified());
        return resolvesMerge
                        || editsCheckout
                        || Sharing.OTHERS_LOCK.isDeclaredIn(now)
                        || Sharing.HAND_EDITS.isDeclaredIn(now)
                ? SaveAuthor.CURRENT
                : SaveAuthor.UNKNOWN;
    }

    /**
     * Returns a number that identifies this file among those of a cluster, whose hosts share the log but each have
     * their own file.
     */
    private long fileId() throws IOException {
        return !directory.isOnCluster()
                ? 1
                : (long) Machine.hostName().hashCode() << 32
                        | Integer.toUnsignedLong(Disk.identity(directory.path()).hashCode());
    }

    private static boolean isOlderThanTick(FileStamp stamp) {
        return stamp.age(System.currentTimeMillis()).compareTo(TICK) >= 0;
    }

    private static byte[] digestIfThere(Path file) throws IOException {
        try {
            return FileStamp.digest(file);
        } catch (NoSuchFileException e) {
            return new byte[0];
        }
    }
}
