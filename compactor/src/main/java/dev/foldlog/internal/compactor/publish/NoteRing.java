package dev.foldlog.internal.compactor.publish;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.ByteSource;
import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.compactor.publish.PublishNotes.Note;
import dev.foldlog.internal.log.disk.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The bytes of the file {@code published}. It is a ring of 1024 slots, and a note's number decides its slot. A slot is
 * written in place, so it has its own checksum, and a torn one is skipped.
 *
 * <pre>
 * CRC of the rest (4) | number (8) | seq (8) | time (8) | SHA-256 (32) | fingerprint (8) | pause (4)
 * </pre>
 */
final class NoteRing {
    private static final int SLOTS = 1024;
    private static final int NOTE_BYTES = 72;

    private NoteRing() {}

    /** Returns the intact notes, newest first. A missing file has none. */
    static List<Note> read(Path file) {
        List<Note> notes = new ArrayList<>();
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(SLOTS * NOTE_BYTES);
            for (int at = 0; at + NOTE_BYTES <= bytes.length; at += NOTE_BYTES) {
                ByteSource slot = new ByteSource(bytes, at, at + NOTE_BYTES);
                if (slot.readInt() == Digests.crc(bytes, at + Integer.BYTES, at + NOTE_BYTES)) {
                    notes.add(new Note(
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
            throw new StoreIoException("read " + file, e);
        }
        notes.sort((a, b) -> Long.compare(b.number(), a.number()));
        return notes;
    }

    /** Writes a note into its slot, without a sync. */
    static void write(Disk disk, Path file, Note note) throws IOException {
        byte[] fields = new ByteSink(NOTE_BYTES)
                .putLong(note.number())
                .putLong(note.seq())
                .putLong(note.timeMillis())
                .put(note.digest())
                .putLong(note.fingerprint())
                .putInt(note.pauseMillis())
                .copy();
        byte[] slot = new ByteSink(NOTE_BYTES)
                .putInt(Digests.crc(fields, 0, fields.length))
                .put(fields)
                .finish();
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.seek(note.number() % SLOTS * NOTE_BYTES);
            disk.write(file, out, slot, 0, slot.length);
        }
    }
}
