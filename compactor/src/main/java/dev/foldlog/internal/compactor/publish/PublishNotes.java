package dev.foldlog.internal.compactor.publish;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.log.disk.Access;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.HardLinks;
import dev.foldlog.internal.log.disk.NewFile;
import dev.foldlog.internal.log.disk.StoreDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The versions of the canonical file that the log accounts for, because foldlog published them or took them in as
 * edits. A version without a note is an edit. So a lost note only makes a known version look like an edit.
 *
 * <p>An instance is a snapshot of the file {@code published}, whose bytes {@link NoteRing} describes. Whoever adds a
 * note holds the canonical file's guard.
 */
public final class PublishNotes {
    // The values of Note.pauseMillis that mark the other kinds of note.
    private static final int UNDER_WAY = -1;
    private static final int WHOLE_EDIT = -2;
    private static final int PARTIAL_EDIT = -3;

    /**
     * One version of the file.
     *
     * @param number counts the notes, from 0
     * @param seq the state that the version shows. For an edit that equals no state, it is the seq that the file showed
     *     before the edit.
     * @param fingerprint a hash of the file's size, time and inode, by which readers know the version without a digest
     * @param pauseMillis how long to wait after this publish before the next in the background. A negative value marks
     *     a publish that is under way, or an edit.
     */
    public record Note(long number, long seq, long timeMillis, byte[] digest, long fingerprint, int pauseMillis) {
        /** Returns whether the version is known to have reached the canonical path. */
        public boolean done() {
            return pauseMillis != UNDER_WAY;
        }

        /** Returns whether another program saved this version. */
        public boolean isEdit() {
            return pauseMillis < UNDER_WAY;
        }

        /**
         * Returns whether the version holds exactly the data of its seq. A save that was merged or partly held back
         * does not.
         */
        public boolean showsState() {
            return pauseMillis != PARTIAL_EDIT;
        }
    }

    private final Path file;
    private final List<Note> newestFirst;

    private PublishNotes(Path file) {
        this.file = file;
        this.newestFirst = NoteRing.read(file);
    }

    /** Returns whether another program has changed the file since it was published. A missing file is no edit. */
    public static boolean fileIsEdited(StoreDirectory directory) {
        try {
            return shownByFile(directory) == null && Files.exists(directory.file());
        } catch (IOException e) {
            return false; // Reading the log needs no access to the file.
        }
    }

    /** Returns the note of the version at the canonical path, or null if that is missing or edited. */
    public static @Nullable Note shownByFile(StoreDirectory directory) throws IOException {
        // A publish between the reads would look like an edit, so a file that changes meanwhile is looked at again.
        for (int look = 0; look < 3; look++) {
            FileStamp stamp = FileStamp.of(directory.file());
            Note last = read(directory).lastDone();
            if (stamp == null || (last != null && last.fingerprint == stamp.fingerprint())) {
                return stamp == null ? null : last;
            }
            FileVersion version = FileVersion.of(directory.file());
            Note note = version == null ? null : read(directory).explain(version.digest());
            if (note != null || FileStamp.unchanged(stamp, directory.file())) {
                return note;
            }
        }
        return null;
    }

    public static PublishNotes read(StoreDirectory directory) {
        return new PublishNotes(directory.published());
    }

    public List<Note> newestFirst() {
        return newestFirst;
    }

    /** Returns the last version that is known to have reached the canonical path. */
    public @Nullable Note lastDone() {
        for (Note note : newestFirst) {
            if (note.done()) {
                return note;
            }
        }
        return null;
    }

    /** Returns the last version that foldlog itself wrote, as opposed to an edit that it took in. */
    public @Nullable Note lastPublished() {
        return newestFirst.stream()
                .filter(note -> note.done() && !note.isEdit())
                .findFirst()
                .orElse(null);
    }

    /** Returns whether the last version holds the state at a seq, or a later one. */
    public boolean shows(long seq) {
        Note note = lastDone();
        return note != null && note.showsState() && note.seq >= seq;
    }

    public long publishedSeq() {
        Note note = lastDone();
        return note == null ? 0 : note.seq;
    }

    /** Returns the highest seq in any note. The log was on disk up to there when that note was made. */
    public long highestSeq() {
        long highest = 0;
        for (Note note : newestFirst) {
            highest = Math.max(highest, note.seq);
        }
        return highest;
    }

    /**
     * Returns the note that has this digest, or null if the file is an edit. Only the last finished note and unfinished
     * later ones count, because going back to an older version is an edit too.
     */
    public @Nullable Note explain(byte[] digest) {
        return explain(digest, 0);
    }

    /** Like {@link #explain(byte[])}, by the file's stamp alone. */
    public @Nullable Note explain(FileStamp stamp) {
        return explain(null, stamp.fingerprint());
    }

    private @Nullable Note explain(byte @Nullable [] digest, long fingerprint) {
        for (Note note : newestFirst) {
            if (digest != null ? Arrays.equals(note.digest, digest) : note.fingerprint == fingerprint) {
                return note;
            }
            if (note.done()) {
                break;
            }
        }
        return null;
    }

    /** Notes, durably, a version that is about to be published. */
    public Note begin(Disk disk, Access access, long seq, FileVersion version, long nowMillis) throws IOException {
        long fingerprint = version.stamp().fingerprint();
        Note note = add(disk, access, new Note(nextNumber(), seq, nowMillis, version.digest(), fingerprint, UNDER_WAY));
        disk.sync(file);
        return note;
    }

    /**
     * Notes an edit that is durably in the log. The note itself is not synced: if it is lost, the edit is taken in
     * again, which changes nothing.
     *
     * @param whole whether the saved file holds exactly the data of {@code seq}
     */
    public Note tookIn(
            Disk disk, Access access, long seq, boolean whole, byte[] digest, long fingerprint, long nowMillis)
            throws IOException {
        int kind = whole ? WHOLE_EDIT : PARTIAL_EDIT;
        return add(disk, access, new Note(nextNumber(), seq, nowMillis, digest, fingerprint, kind));
    }

    /** Notes that the file has the bytes of a known version under a new stamp, as it does after a touch or a copy. */
    public Note renew(Disk disk, Access access, Note known, long fingerprint) throws IOException {
        int pause = known.done() ? known.pauseMillis : 0;
        return add(disk, access, new Note(nextNumber(), known.seq, known.timeMillis, known.digest, fingerprint, pause));
    }

    private long nextNumber() {
        return newestFirst.isEmpty() ? 0 : newestFirst.get(0).number + 1;
    }

    private Note add(Disk disk, Access access, Note note) throws IOException {
        if (!Files.exists(file)) {
            access.createFile(file);
        }
        write(disk, note);
        newestFirst.add(0, note);
        return note;
    }

    /**
     * Notes that the version is in place. This is not synced. If it is lost, the only effect is that the version before
     * is not seen as an edit either.
     */
    public void finish(Disk disk, Note note, long nowMillis, Duration pause) throws IOException {
        Note done = new Note(note.number, note.seq, nowMillis, note.digest, note.fingerprint, (int)
                Math.min(Integer.MAX_VALUE, pause.toMillis()));
        write(disk, done);
        newestFirst.replaceAll(other -> other.number == note.number ? done : other);
    }

    /**
     * Replaces the file of notes by a private copy. If the store was copied with hard links, writing in place would
     * also change the notes of that other store.
     */
    private void takeOwnCopy(Disk disk) throws IOException {
        Path copy = file.resolveSibling(file.getFileName() + ".new");
        Files.deleteIfExists(copy);
        NewFile.write(disk, copy, Access.of(file), Files.readAllBytes(file));
        disk.rename(copy, file);
        disk.syncDirectory(requireNonNull(file.getParent()));
    }

    private void write(Disk disk, Note note) throws IOException {
        if (HardLinks.isShared(file)) {
            takeOwnCopy(disk);
        }
        NoteRing.write(disk, file, note);
    }
}
