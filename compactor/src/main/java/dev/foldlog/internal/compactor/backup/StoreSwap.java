package dev.foldlog.internal.compactor.backup;

import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.compactor.share.JobPass;
import dev.foldlog.internal.log.LogWriter;
import dev.foldlog.internal.log.disk.Access;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.lock.Guard.Part;
import dev.foldlog.internal.log.lock.Holds;
import dev.foldlog.internal.log.lock.JobLock;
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
 * Puts a restored directory in a store's place. The old store may be damaged. Its guards are held throughout, so that
 * no write or publish of it is under way. The steps are:
 *
 * <ol>
 *   <li>Leave the restore mark. Without it, a writer who found the place empty would start a new store.
 *   <li>Move the file aside. It goes first, since beside the restored log it would be taken for an edit.
 *   <li>Move the directory aside.
 *   <li>Rename the draft into its place, and remove the mark.
 * </ol>
 *
 * A crash leaves the old store whole, in its place or aside. If no store is in the place, writes are refused until the
 * restore is run again.
 */
record StoreSwap(StoreDirectory target, LogOptions options) {
    /**
     * Installs the draft. If the place was {@code occupied}, returns the directory to which the old store was moved.
     */
    Optional<Path> install(StoreDirectory draft, boolean occupied) throws IOException {
        if (occupied) {
            awaitJob();
        }
        Optional<Path> aside;
        try (Holds holds = occupied ? holdWritersOff() : null) {
            aside = occupied ? Optional.of(setAside()) : Optional.empty();
            options.disk().rename(draft.path(), target.path());
            options.disk().syncDirectory(target.parent());
        }
        Files.deleteIfExists(target.restoreMark());
        return aside;
    }

    /**
     * Waits for another program to let go of {@code FILE.lock}. Otherwise its file would be moved away under it, and
     * the restored one could not be published.
     */
    private void awaitJob() {
        for (Patience patience = new Patience(options.timeout()); JobPass.isHeldAgainstUs(target); ) {
            if (!patience.pause()) {
                throw patience.timedOut(target.jobLock(), JobLock.describeHolder(target));
            }
        }
    }

    /** Takes all guards of the old store. Returns null if that is so broken that no one can hold them. */
    private @Nullable Holds holdWritersOff() throws IOException {
        if (!Files.isDirectory(target.path())
                || (Files.exists(target.guard(), LinkOption.NOFOLLOW_LINKS) && !Files.isRegularFile(target.guard()))) {
            return null;
        }
        Holds holds = Holds.await(
                target, options.timeout(), Part.ARCHIVE, Part.CHECKPOINT, Part.FILE, Part.APPEND, Part.SYNC);
        // Wait until every writer is due to check that its store is still in place. Each then does so at the start of
        // its next turn, before it can write into the old store.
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
        // No erasure reaches this copy, so it must not be committed by a `git add -A`.
        access.createFile(aside.resolve(".gitignore"));
        Files.writeString(aside.resolve(".gitignore"), "*\n");
        if (!Files.exists(target.restoreMark())) {
            access.createFile(target.restoreMark());
        }
        options.disk().syncDirectory(target.parent());
        if (Files.exists(target.file())) {
            move(target.file(), aside);
            options.disk().syncDirectory(target.parent());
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
            options.disk().rename(path, aside.resolve(path.getFileName()));
        } catch (AtomicMoveNotSupportedException e) {
            if (!path.equals(target.path())) {
                throw e;
            }
            // An overlay filesystem cannot rename a directory that exists in one of its lower layers.
            copyWholeOrNot(aside.resolve(path.getFileName()));
            copied = true;
        }
        options.disk().syncDirectory(aside);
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

    /** Copies a tree durably. The locks are left out, because the copy of a held lock would never be released. */
    private void copy(Path from, Path to) throws IOException {
        if (from.equals(target.guard()) || from.equals(target.appendLock())) {
            return;
        }
        Files.copy(from, to, StandardCopyOption.COPY_ATTRIBUTES, LinkOption.NOFOLLOW_LINKS);
        if (Files.isDirectory(to, LinkOption.NOFOLLOW_LINKS)) {
            for (Path child : Disk.list(from)) {
                copy(child, to.resolve(child.getFileName()));
            }
            options.disk().syncDirectory(to);
        } else if (Files.isRegularFile(to, LinkOption.NOFOLLOW_LINKS)) {
            options.disk().sync(to);
        }
    }

    /**
     * Deletes the old directory. The format file goes first, so that whatever a crash leaves of the rest cannot be
     * opened as a store with a shorter history.
     */
    private void deleteDirectory() throws IOException {
        Disk.deleteTree(target.format());
        options.disk().syncDirectory(target.path());
        Disk.deleteTree(target.path());
    }
}
