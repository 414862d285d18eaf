package dev.foldlog.internal.publish;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.bytes.ByteSink;
import dev.foldlog.internal.bytes.ByteSource;
import dev.foldlog.internal.bytes.Digests;
import dev.foldlog.internal.disk.Access;
import dev.foldlog.internal.disk.Disk;
import dev.foldlog.internal.disk.StoreDirectory;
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
 * The file {@code published}: which versions of the canonical file are foldlog's own. It is a ring of 72-byte notes,
 * each with its own CRC, written in place under the job lock. A lost note only makes our own file look like an edit.
 */
public final class PublishNotes {
    private static final int SLOTS = 1024;
    private static final int NOTE_BYTES = 72;
    private static final int UNDER_WAY = -1;

    /**
     * One version of the file.
     *
     * @param seq the state that it shows
     * @param fingerprint of its size, time and inode, which spares readers a digest
     * @param pauseMillis how long compactors rest after it; -1 while its rename is not known to have happened
     */
    public record Note(long number, long seq, long timeMillis, byte[] digest, long fingerprint, int pauseMillis) {
        public boolean done() {
            return pauseMillis != UNDER_WAY;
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

    /** Returns the seqs of the versions from one note on that reached the canonical path, oldest first. */
    List<Long> versionSeqs(long fromNumber, long baseSeq) {
        // The adoption stands in where nothing is noted, or where it left something of the file out.
        List<Long> seqs = newestFirst.stream()
                .filter(note -> note.done() && note.number >= fromNumber)
                .map(note -> Math.max(Math.max(1, baseSeq), note.seq))
                .distinct()
                .sorted()
                .toList();
        return seqs.isEmpty() ? List.of(Math.max(1, baseSeq)) : seqs;
    }

    public long publishedSeq() {
        Note note = lastDone();
        return note == null ? 0 : note.seq;
    }

    /** Returns the highest seq that was on disk when a note was made. */
    public long highestSeq() {
        return newestFirst.isEmpty() ? 0 : newestFirst.get(0).seq;
    }

    /** Returns the note of a file that nobody has edited: the last one done, or one since whose outcome is unknown. */
    public @Nullable Note explain(byte[] digest) {
        for (Note note : newestFirst) {
            if (Arrays.equals(note.digest, digest)) {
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
        if (!Files.exists(file)) {
            access.createFile(file);
        }
        Note note = new Note(
                newestFirst.isEmpty() ? 0 : newestFirst.get(0).number + 1,
                seq,
                nowMillis,
                version.digest(),
                version.stamp().fingerprint(),
                UNDER_WAY);
        write(disk, note);
        disk.sync(file);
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
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.seek(note.number % SLOTS * NOTE_BYTES);
            disk.write(file, out, slot, 0, slot.length);
        }
    }
}
