package dev.foldlog.internal.audit;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.disk.Access;
import dev.foldlog.internal.disk.AccessTemplate;
import dev.foldlog.internal.disk.Disk;
import dev.foldlog.internal.disk.Replacement;
import dev.foldlog.internal.disk.StoreDirectory;
import dev.foldlog.internal.log.LogCopy;
import dev.foldlog.internal.log.LogOptions;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.transaction.Tip;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Makes a live store from a copy of a log. The file is left to the first publish. */
public final class Restore {
    private Restore() {}

    /** Returns where what was at the target has been moved to, if there was anything. */
    public static Optional<Path> run(LogReader source, StoreDirectory target, boolean force) {
        Disk disk = source.options().disk();
        boolean occupied = Files.exists(target.path()) || Files.exists(target.file());
        if (occupied && !force) {
            throw new InvalidInputException((Files.exists(target.file()) ? target.file() : target.path())
                    + " exists; pass --force to set it aside and restore in its place");
        }
        try {
            StoreDirectory draft = new StoreDirectory(Replacement.temporaryFor(target.path()));
            try {
                Access.of(
                                Files.exists(target.file())
                                        ? target.file()
                                        : source.directory().format())
                        .createDirectory(draft.path());
                new AccessTemplate(draft)
                        .copyFrom(
                                Files.exists(target.file())
                                        ? target.file()
                                        : source.directory().format());
                draft.hideFromGit();
                draft.access().createDirectory(draft.kept());
                draft.access().createDirectory(draft.archive());
                Tip tip = LogCopy.run(
                        source, (name, content, length) -> Backup.create(draft, disk, name, content, length, true));
                LogReader copy = new LogReader(draft, source.options(), tip::seq);
                new ChainCheck(copy, List.of(Anchor.parse(tip.anchor()))).run(copy.baseSeq(), tip.seq());
                Optional<Path> aside = occupied ? Optional.of(setAside(target, source.options())) : Optional.empty();
                disk.rename(draft.path(), target.path());
                disk.syncDirectory(target.parent());
                return aside;
            } finally {
                Disk.deleteTree(draft.path());
            }
        } catch (IOException e) {
            throw new StoreIoException("restore " + target.file(), e);
        }
    }

    private static Path setAside(StoreDirectory target, LogOptions options) throws IOException {
        Path aside = target.parent()
                .resolve(target.file().getFileName() + ".replaced-"
                        + options.clock().millis());
        Access.of(Files.exists(target.file()) ? target.file() : target.path()).createDirectory(aside);
        for (Path path : List.of(target.path(), target.file())) {
            if (Files.exists(path)) {
                options.disk().rename(path, aside.resolve(path.getFileName()));
            }
        }
        options.disk().syncDirectory(aside);
        return aside;
    }
}
