package dev.foldlog.internal.audit;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.disk.Access;
import dev.foldlog.internal.disk.Disk;
import dev.foldlog.internal.disk.NewFile;
import dev.foldlog.internal.document.JsonRenderer;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.state.Replay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** Writes the document from the log alone. */
public final class Rebuild {
    private Rebuild() {}

    /** Writes the state at {@code seq} to {@code out}, whole or not at all. */
    public static void write(LogReader log, long seq, Path out, boolean overwrite) {
        Path target = out.toAbsolutePath();
        if (!overwrite && Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
            throw new InvalidInputException(out + " exists; pass --force to replace it");
        }
        Disk disk = log.options().disk();
        Path temporary = target.resolveSibling(
                "." + target.getFileName() + "." + ProcessHandle.current().pid() + ".foldlog-new");
        try (Replay replay = Replay.fromLogAlone(log);
                NewFile file = new NewFile(
                        disk,
                        temporary,
                        Access.of(
                                Files.exists(target) ? target : log.directory().format()))) {
            JsonRenderer.file(replay.advanceTo(seq), file);
            file.sync();
            disk.rename(temporary, target);
            disk.syncDirectory(requireNonNull(target.getParent()));
        } catch (IOException e) {
            throw new StoreIoException("write " + out, e);
        }
    }
}
