package dev.foldlog.internal.compactor.audit;

import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.log.LogWriter;
import dev.foldlog.internal.log.disk.Access;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.lock.Guard;
import dev.foldlog.internal.log.lock.Holds;
import dev.foldlog.internal.log.options.LogOptions;
import java.io.IOException;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Puts a restored directory in a store's place. What is there need not be healthy. With its guards held, so that no
 * write or publish of the old store is under way, the steps are:
 *
 * <ol>
 *   <li>Leave the restore mark. Without it, a writer who found the place empty would start a new store.
 *   <li>Move the file aside. It goes first, since beside the restored log it would pass for an edit.
 *   <li>Move the directory aside.
 *   <li>Rename the draft into its place, and remove the mark.
 * </ol>
 *
 * A crash leaves the old store whole, in its place or aside. If no store is in the place, writes are refused until the
 * restore is run again.
 */
final class StoreSwap {
    private final StoreDirectory target;
    private final LogOptions options;
    private final Disk disk;

    StoreSwap(StoreDirectory target, LogOptions options) {
        this.target = target;
        this.options = options;
        this.disk = options.disk();
    }

    /** Returns where what was in the place has gone, if it was {@code occupied}. */
    Optional<Path> install(StoreDirectory draft, boolean occupied) throws IOException {
        Optional<Path> aside;
        try (Holds holds = occupied ? holdWritersOff() : null) {
            aside = occupied ? Optional.of(setAside()) : Optional.empty();
            disk.rename(draft.path(), target.path());
            disk.syncDirectory(target.parent());
        }
        Files.deleteIfExists(target.restoreMark());
        return aside;
    }

    /** Returns null if what is in the place is too broken for anyone to hold its guards. */
    private @Nullable Holds holdWritersOff() throws IOException {
        if (!Files.isDirectory(target.path())
                || (Files.exists(target.guard(), LinkOption.NOFOLLOW_LINKS) && !Files.isRegularFile(target.guard()))) {
            return null;
        }
        Holds holds = Holds.await(
                target,
                options.timeout(),
                Guard.Part.ARCHIVE,
                Guard.Part.CHECKPOINT,
                Guard.Part.FILE,
                Guard.Part.APPEND,
                Guard.Part.SYNC);
        // After this long, each writer's next turn starts with a look at whether its store is still in place.
        Patience wait = new Patience(Duration.ofNanos(LogWriter.LOOK_NANOS));
        while (wait.pause()) {
            // Unlike a sleep, this is not cut short by an interrupt.
        }
        return holds;
    }

    private Path setAside() throws IOException {
        Access access = Access.of(Files.exists(target.file()) ? target.file() : target.path());
        Path aside = unusedName();
        access.createDirectory(aside);
        if (!Files.exists(target.restoreMark())) {
            access.createFile(target.restoreMark());
        }
        disk.syncDirectory(target.parent());
        if (Files.exists(target.file())) {
            move(target.file(), aside);
            disk.syncDirectory(target.parent());
        }
        if (Files.exists(target.path())) {
            move(target.path(), aside);
        }
        return aside;
    }

    private Path unusedName() {
        for (long millis = options.clock().millis(); ; millis++) {
            Path aside = target.parent().resolve(target.file().getFileName() + ".replaced-" + millis);
            if (!Files.exists(aside, LinkOption.NOFOLLOW_LINKS)) {
                return aside;
            }
        }
    }

    private void move(Path path, Path aside) throws IOException {
        boolean copied = false;
        try {
            disk.rename(path, aside.resolve(path.getFileName()));
        } catch (AtomicMoveNotSupportedException e) {
            if (!path.equals(target.path())) {
                throw e;
            }
            // An overlay cannot rename a directory that one of its lower layers has.
            copyWholeOrNot(aside.resolve(path.getFileName()));
            copied = true;
        }
        disk.syncDirectory(aside);
        if (copied) {
            deleteDirectory();
        }
    }

    private void copyWholeOrNot(Path copy) throws IOException {
        try {
            copy(target.path(), copy);
        } catch (IOException e) {
            Disk.deleteTree(copy);
            throw e;
        }
    }

    /** The locks are left out: a copy of one that is held would seem held for good. */
    private void copy(Path from, Path to) throws IOException {
        if (from.equals(target.guard()) || from.equals(target.appendLock())) {
            return;
        }
        Files.copy(from, to, StandardCopyOption.COPY_ATTRIBUTES, LinkOption.NOFOLLOW_LINKS);
        if (Files.isDirectory(to, LinkOption.NOFOLLOW_LINKS)) {
            for (Path child : Disk.list(from)) {
                copy(child, to.resolve(child.getFileName()));
            }
            disk.syncDirectory(to);
        } else if (Files.isRegularFile(to, LinkOption.NOFOLLOW_LINKS)) {
            disk.sync(to);
        }
    }

    /** The format file goes first, so that what a crash leaves of the rest never opens as a shorter history. */
    private void deleteDirectory() throws IOException {
        Disk.deleteTree(target.format());
        disk.syncDirectory(target.path());
        Disk.deleteTree(target.path());
    }
}
