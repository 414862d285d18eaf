package dev.foldlog.internal.compactor.publish;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.ByteSource;
import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.log.disk.Access;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.HardLinks;
import dev.foldlog.internal.log.disk.NewFile;
import dev.foldlog.internal.log.disk.StoreDirectory;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The file {@code published}: which versions of the canonical file the log accounts for, because it published them or took
 * them in. It is a ring of 72-byte notes, each with its own CRC, written in place under the file's guard. A lost note only
 * makes a known version look like an edit.
 */
public final class PublishNotes {
    private static final int SLOTS = 1024;
    private static final int NOTE_BYTES = 72;
    private static final int UNDER_WAY = -1;
    private static final int WHOLE_EDIT = -2;
    private static final int PARTIAL_EDIT = -3;

    /**
     * One version of the file.
     *
     * @param seq the state that it shows; for an edit that differs from every state, the last that the file showed before it
     * @param fingerprint of its size, time and inode, which spares readers a digest
     * @param pauseMillis how long compactors rest after a publish; or, below zero, which other kind of note this is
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

        /** Returns whether the version holds just the data of its seq. */
        public boolean showsState() {
            return pauseMillis != PARTIAL_EDIT;
        }
    }

    private final Path file;
    private final List<Note> newestFirst = new ArrayList<>();

    private PublishNotes(Path file) {
        this.file = file;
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
        // A publish meanwhile must not pass for an edit.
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
        PublishNotes notes = new PublishNotes(directory.published());
        try (InputStream in = Files.newInputStream(notes.file)) {
            byte[] bytes = in.readNBytes(SLOTS * NOTE_BYTES);
            for (int at = 0; at + NOTE_BYTES <= bytes.length; at += NOTE_BYTES) {
                ByteSource slot = new ByteSource(bytes, at, at + NOTE_BYTES);
                if (slot.readInt() == Digests.crc(bytes, at + Integer.BYTES, at + NOTE_BYTES)) {
                    notes.newestFirst.add(new Note(
                            slot.readLong(),
                            slot.readLong(),
                            slot.readLong(),
                            slot.readBytes(Digests.SHA256_BYTES),
                            slot.readLong(),
                            slot.readInt()));
                }
            }
        } catch (NoSuchFileException e) {
            return notes;
        } catch (IOException e) {
            throw new StoreIoException("read " + notes.file, e);
        }
        notes.newestFirst.sort((a, b) -> Long.compare(b.number, a.number));
        return notes;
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

    /** Returns the last version that foldlog itself put there. */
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

    /** Returns the highest seq that was on disk when a note was made. */
    public long highestSeq() {
        long highest = 0;
        for (Note note : newestFirst) {
            highest = Math.max(highest, note.seq);
        }
        return highest;
    }

    /** Returns the note of a file that nobody has edited: the last one done, or one since whose outcome is unknown. */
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
        Note note = add(
                disk, access, seq, nowMillis, version.digest(), version.stamp().fingerprint(), UNDER_WAY);
        disk.sync(file);
        return note;
    }

    /** Notes an edit that the log has taken in, durably. This is not synced: taking it in again changes nothing. */
    public Note tookIn(
            Disk disk, Access access, long seq, boolean whole, byte[] digest, long fingerprint, long nowMillis)
            throws IOException {
        return add(disk, access, seq, nowMillis, digest, fingerprint, whole ? WHOLE_EDIT : PARTIAL_EDIT);
    }

    /** Notes that the file has the bytes of a known version, under this stamp. */
    public Note renew(Disk disk, Access access, Note known, long fingerprint) throws IOException {
        return add(
                disk,
                access,
                known.seq,
                known.timeMillis,
                known.digest,
                fingerprint,
                known.done() ? known.pauseMillis : 0);
    }

    private Note add(
            Disk disk, Access access, long seq, long timeMillis, byte[] digest, long fingerprint, int pauseMillis)
            throws IOException {
        if (!Files.exists(file)) {
            access.createFile(file);
        }
        Note note = new Note(
                newestFirst.isEmpty() ? 0 : newestFirst.get(0).number + 1,
                seq,
                timeMillis,
                digest,
                fingerprint,
                pauseMillis);
        write(disk, note);
        newestFirst.add(0, note);
        return note;
    }

    /** Notes that the version is in place. This is not synced: without it, the one before merely counts as ours too. */
    public void finish(Disk disk, Note note, long nowMillis, Duration pause) throws IOException {
        Note done = new Note(note.number, note.seq, nowMillis, note.digest, note.fingerprint, (int)
                Math.min(Integer.MAX_VALUE, pause.toMillis()));
        write(disk, done);
        newestFirst.replaceAll(other -> other.number == note.number ? done : other);
    }

    /** A copy of the store that was made with hard links keeps the notes that are true of it. */
    private void takeOwnCopy(Disk disk) throws IOException {
        Path copy = file.resolveSibling(file.getFileName() + ".new");
        Files.deleteIfExists(copy);
        NewFile.write(disk, copy, Access.of(file), Files.readAllBytes(file));
        disk.rename(copy, file);
        disk.syncDirectory(requireNonNull(file.getParent()));
    }

    private void write(Disk disk, Note note) throws IOException {
        byte[] fields = new ByteSink(NOTE_BYTES)
                .putLong(note.number)
                .putLong(note.seq)
                .putLong(note.timeMillis)
                .put(note.digest)
                .putLong(note.fingerprint)
                .putInt(note.pauseMillis)
                .copy();
        byte[] slot = new ByteSink(NOTE_BYTES)
                .putInt(Digests.crc(fields, 0, fields.length))
                .put(fields)
                .finish();
        if (HardLinks.isShared(file)) {
            takeOwnCopy(disk);
        }
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.seek(note.number % SLOTS * NOTE_BYTES);
            disk.write(file, out, slot, 0, slot.length);
        }
    }
}
