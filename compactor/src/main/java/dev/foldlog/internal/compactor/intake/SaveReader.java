package dev.foldlog.internal.compactor.intake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.compactor.git.WorkTree;
import dev.foldlog.internal.compactor.merge.Basis;
import dev.foldlog.internal.compactor.merge.OutsideEdit;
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

    /** A program that saves without a pause must not hold writers up for good. */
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
    Finding canonical(@Nullable Basis job, boolean distrustStamp) throws IOException {
        Path file = directory.file();
        FileStamp stamp = FileStamp.of(file);
        // In this order, the notes cover any version that a publisher has renamed into place.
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
            // Git writes the file first, and its index after.
        }
        // Without notes, the file may show any state, so every difference from the newest is judged by the history.
        long shownSeq = notes.lastDone() == null ? Long.MAX_VALUE : notes.publishedSeq();
        Finding found = read(file, stamp, notes, fileId(), shownSeq, job != null, () -> basis(tree, stamp, job, notes));
        lastUnreadable = found instanceof Unreadable unreadable && unreadable.kind() != Unreadable.Kind.UNFINISHED
                ? unreadable
                : null;
        return found;
    }

    /** Looks at a file that a publish has replaced. Returns null if nothing was written to it since it was last read. */
    @Nullable
    Finding replaced(ReplacedFiles.Watched watched) throws IOException {
        FileStamp stamp = FileStamp.of(watched.file());
        if (stamp == null || stamp.fingerprint() == watched.fingerprint()) {
            return stamp == null ? new Finding.Missing() : null;
        }
        return read(
                watched.file(),
                stamp,
                PublishNotes.read(directory),
                0,
                watched.publishedSeq(),
                false,
                () -> Basis.UNKNOWN);
    }

    private Finding read(
            Path file,
            FileStamp stamp,
            PublishNotes notes,
            long fileId,
            long publishedSeq,
            boolean inJob,
            Supplier<Basis> author)
            throws IOException {
        for (Patience patience = new Patience(LONGEST_WAIT); !isOlderThanTick(stamp) && patience.pause(); ) {
            // The stamp is checked again once the file has been read.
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
                    version, Unreadable.Kind.PENDING, requireNonNull(tooLarge).getMessage());
        }
        Basis basis = author.get();
        OutsideEdit.Source from = new OutsideEdit.Source(source, fileId, publishedSeq, Forgotten.seq(directory));
        Finding found =
                parse(file, version, fingerprint, text, from, basis, basis.isGit() || (inJob && basis.isVouchedFor()));
        return basis.isGit() && found instanceof Unreadable broken && broken.kind() == Unreadable.Kind.DAMAGE
                ? new Unreadable(version, Unreadable.Kind.WORK, broken.problem())
                : found;
    }

    /** A part of a JSON text never parses. A part of a TDL text may, so unless it is known to be {@code finished}, it is doubted. */
    private Finding parse(
            Path file,
            FileVersion version,
            long fingerprint,
            byte[] text,
            OutsideEdit.Source from,
            Basis basis,
            boolean finished)
            throws IOException {
        boolean tdl = projector.current().layout().isTdl();
        Unreadable conflicted = tdl ? Unreadable.conflicted(source, version, text) : null;
        if (conflicted != null) {
            return conflicted;
        }
        if (SourceText.isBlank(text) && !(tdl && finished)) {
            return new Unreadable(version, Unreadable.Kind.DAMAGE, source + " is empty");
        }
        OutsideEdit edit;
        try {
            edit = new OutsideEdit(log, projector, from, text, basis);
        } catch (InvalidInputException e) {
            return Unreadable.of(source, version, text, e);
        }
        if (tdl && !finished) {
            if (edit.isCutShort(text)) {
                return new Unreadable(
                        version,
                        Unreadable.Kind.DAMAGE,
                        source + " is cut short at " + SourceText.place(text, text.length));
            }
            if (Machine.isOpenForWriting(file)) {
                return new Unreadable(
                        version, Unreadable.Kind.UNFINISHED, source + " is still being written by another program");
            }
            if (!FileStamp.unchanged(version.stamp(), file)) {
                return new Finding.Changing();
            }
        }
        return new Finding.Saved(version, fingerprint, text, edit);
    }

    /** A job that removes the file means an empty document. */
    Finding.Saved reset(Basis job) throws IOException {
        PublishNotes notes = PublishNotes.read(directory);
        Layout layout = projector.current().layout();
        byte[] text = (layout.isTdl() ? "" : layout.requireShape("").isArray() ? "[]\n" : "{}\n").getBytes(UTF_8);
        return new Finding.Saved(
                new FileVersion(
                        new FileStamp(null, 0, FileTime.fromMillis(0)),
                        Digests.sha256().digest(text)),
                0,
                text,
                new OutsideEdit(
                        log, projector, new OutsideEdit.Source(source, fileId(), notes.publishedSeq(), 0), text, job));
    }

    private Basis basis(@Nullable WorkTree tree, FileStamp stamp, @Nullable Basis job, PublishNotes notes) {
        if (tree != null && tree.wrote(stamp.modified(), stamp.size())) {
            return Basis.GIT;
        }
        if (job != null || notes.lastDone() == null) {
            return requireNonNullElse(job, Basis.UNKNOWN);
        }
        View now = projector.current();
        PublishNotes.Note published = notes.lastPublished();
        boolean resolvesMerge =
                tree != null && tree.conflictedSince(published == null ? 0 : published.timeMillis() - TICK.toMillis());
        // Git put a version there that nobody took in before it was edited. The edit is of that version.
        boolean editsCheckout =
                tree != null && tree.wroteAnotherSince(notes.lastDone().timeMillis(), stamp.modified());
        return resolvesMerge
                        || editsCheckout
                        || Sharing.OTHERS_LOCK.isDeclaredIn(now)
                        || Sharing.HAND_EDITS.isDeclaredIn(now)
                ? Basis.CURRENT
                : Basis.UNKNOWN;
    }

    /** The hosts of a cluster share the log, but each has its own file. */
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
