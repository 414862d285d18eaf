package dev.foldlog.internal.compactor.intake;

import dev.foldlog.internal.compactor.merge.OutsideEdit;
import dev.foldlog.internal.compactor.publish.FileVersion;
import dev.foldlog.internal.compactor.publish.PublishNotes;

/** What one look at a file found. */
public sealed interface Finding permits Finding.Missing, Finding.Changing, Finding.Known, Finding.Saved, Unreadable {
    /** There is no file. */
    record Missing() implements Finding {}

    /** A save is under way. */
    record Changing() implements Finding {}

    /** A version that the log accounts for. */
    record Known(FileVersion version, PublishNotes.Note note) implements Finding {}

    /**
     * A save that the log has yet to take in.
     *
     * @param fingerprint the fingerprint of its stamp, or 0 if the save is so recent that another could still get the
     *     same stamp
     */
    record Saved(FileVersion version, long fingerprint, byte[] text, OutsideEdit edit) implements Finding {}
}
