package dev.foldlog.internal.compactor.backup;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.base.advice.Advice;
import dev.foldlog.internal.compactor.audit.Anchor;
import dev.foldlog.internal.compactor.audit.ChainCheck;
import dev.foldlog.internal.compactor.intake.Forgotten;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.disk.Access;
import dev.foldlog.internal.log.disk.AccessTemplate;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.ScratchDirectory;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.maintenance.LogCopy;
import dev.foldlog.internal.log.transaction.Tip;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Makes a live store from a copy of a log. The file is left to the first publish. */
public final class Restore {
    private Restore() {}

    /**
     * Restores a log that will afterwards catch up with everything that followed it, as a host of a cluster does. If
     * anything was at the target, returns the directory to which it was moved.
     */
    public static Optional<Path> replace(LogReader source, StoreDirectory target, Consumer<StoreDirectory> finish) {
        return restore(source, target, true, (draft, tip) -> finish.accept(draft));
    }

    /**
     * Like {@link #replace}, but whatever was written after the end of this log is given up for good. The store gets a
     * {@link Forgotten} note that says where its history ended.
     */
    public static Optional<Path> rewind(LogReader source, StoreDirectory target, boolean force) {
        Disk disk = source.options().disk();
        return restore(source, target, force, (draft, tip) -> Forgotten.note(draft, disk, tip.seq()));
    }

    /** {@code finish} adds files to the restored directory before it is moved into place. */
    private static Optional<Path> restore(
            LogReader source, StoreDirectory target, boolean force, BiConsumer<StoreDirectory, Tip> finish) {
        target.requireUsablePlace();
        if (isOccupied(target) && !force) {
            throw new InvalidInputException((Files.exists(target.file()) ? target.file() : target.path()) + " exists; "
                    + Advice.FORCE + " to set it aside and restore in its place");
        }
        try (ScratchDirectory scratch = ScratchDirectory.createIn(target.parent())) {
            StoreDirectory draft = new StoreDirectory(scratch.resolve("draft"));
            Path model = Files.exists(target.file())
                    ? target.file()
                    : source.directory().format();
            Access.of(model).createDirectory(draft.path());
            new AccessTemplate(draft).copyFrom(model);
            finish.accept(draft, copy(source, draft));
            return new StoreSwap(target, source.options()).install(draft, force && isOccupied(target));
        } catch (IOException e) {
            throw new StoreIoException("restore " + target.file(), e);
        }
    }

    private static boolean isOccupied(StoreDirectory target) {
        return Files.exists(target.path()) || Files.exists(target.file());
    }

    /** Copies the log durably, checks the copy, and returns where it ends. */
    private static Tip copy(LogReader source, StoreDirectory draft) throws IOException {
        Disk disk = source.options().disk();
        draft.hideFromGit();
        draft.access().createDirectory(draft.kept());
        draft.access().createDirectory(draft.archive());
        Tip tip =
                LogCopy.run(source, (name, content, length) -> Backup.create(draft, disk, name, content, length, true));
        LogReader copy = new LogReader(draft, source.options(), tip::seq);
        new ChainCheck(copy, List.of(Anchor.parse(tip.anchor()))).run(copy.baseSeq(), tip.seq());
        return tip;
    }
}
