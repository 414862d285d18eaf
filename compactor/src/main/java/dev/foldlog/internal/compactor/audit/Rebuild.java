package dev.foldlog.internal.compactor.audit;

import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.Replacement;
import dev.foldlog.internal.projector.document.FileText;
import dev.foldlog.internal.projector.state.Replay;
import java.nio.file.Path;

/** Writes the document from the log alone. */
public final class Rebuild {
    private Rebuild() {}

    /** Writes the state at {@code seq} to {@code out}, whole or not at all. */
    public static void write(LogReader log, long seq, Path out, boolean overwrite) {
        try (Replay replay = Replay.fromLogAlone(log)) {
            Disk disk = log.options().disk();
            Replacement.write(
                    disk, out, log.directory(), overwrite, file -> FileText.write(replay.advanceTo(seq), file));
        }
    }
}
