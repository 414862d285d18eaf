package dev.foldlog.internal.compactor.audit;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.DamagedException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.compactor.publish.FileStamp;
import dev.foldlog.internal.compactor.publish.PublishNotes;
import dev.foldlog.internal.format.style.Format;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.projector.document.FileText;
import dev.foldlog.internal.projector.state.FoldedState;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Checks the canonical file against a replay of the log.
 *
 * @param digest of the file's bytes
 * @param note the publish note of those bytes, or null if the file holds an edit that has not been taken in
 */
record FileCheck(StoreDirectory directory, byte[] digest, PublishNotes.@Nullable Note note) {
    /**
     * Looks at the file, and returns null if there is none. A publish between reading the file and reading the notes
     * would look like an edit, so a file without a note is read again until it stays the same.
     */
    static @Nullable FileCheck look(StoreDirectory directory) throws IOException {
        try {
            for (byte[] before = null; ; ) {
                byte[] digest = FileStamp.digest(directory.file());
                PublishNotes.Note note = PublishNotes.read(directory).explain(digest);
                if (note != null || Arrays.equals(before, digest)) {
                    return new FileCheck(directory, digest, note);
                }
                before = digest;
            }
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    /** Returns the seq that the file should show. An edited file is compared with the head. */
    long seq(long headSeq) {
        return note == null ? headSeq : note.seq();
    }

    /** A save that was merged with other writes, or partly held back, equals no state until the next publish. */
    boolean showsState() {
        return note == null || note.showsState();
    }

    void against(FoldedState replayed) {
        try {
            MessageDigest sha256 = Digests.sha256();
            FileText.write(replayed, new DigestOutputStream(OutputStream.nullOutputStream(), sha256));
            if (Arrays.equals(sha256.digest(), digest) || (note != null && note.isEdit() && hasDataOf(replayed))) {
                return;
            }
        } catch (IOException e) {
            throw new StoreIoException("read " + directory.file(), e);
        }
        throw note != null
                ? new DamagedException(directory.file() + " is not what the log gives at seq " + note.seq()
                        + ", although it was published from there")
                : new ConflictException("the log is intact, but " + directory.file()
                        + " was edited by another program; run `foldlog compact " + directory.file()
                        + "` to take the edit in");
    }

    /**
     * Compares the data instead of the bytes. A save that was taken in stays in place until the next write, and may
     * have comments that the log does not keep.
     */
    private boolean hasDataOf(FoldedState state) throws IOException {
        byte[] text = FileStamp.read(directory.file());
        ByteArrayOutputStream expected = new ByteArrayOutputStream();
        FileText.write(state, expected);
        Format format = state.layout().envelope().format();
        // If the file has been replaced since the first look, there is nothing left to check.
        return !Arrays.equals(Digests.sha256().digest(text), digest)
                || Arrays.equals(
                        FileText.data("the file", text, format),
                        FileText.data("the log", expected.toByteArray(), format));
    }
}
