package dev.foldlog.internal.compactor.publish;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.base.threads.Threads;
import dev.foldlog.internal.log.disk.AccessTemplate;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.options.LogOptions;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Renames a finished file over the canonical file, unless another program has changed that since the publish began. */
final class FileSwap {
    /** Windows refuses a rename while another program has the target open. */
    private static final Duration RENAME_PATIENCE = Duration.ofSeconds(3);

    private static final String CORRUPT = "corrupt";

    private final StoreDirectory directory;
    private final LogOptions options;
    private final Disk disk;
    private final Path file;
    private final Path temporary;

    /**
     * A hard link to the file that is being replaced. If a program is still writing into that file, its save ends up
     * here instead of being lost.
     */
    private final Path link;

    /** {@code temporary} is where each publish leaves its finished file. */
    FileSwap(StoreDirectory directory, LogOptions options, Path temporary) {
        this.directory = directory;
        this.options = options;
        this.disk = options.disk();
        this.file = directory.file();
        this.temporary = temporary;
        this.link = directory.kept().resolve("replaced");
    }

    /**
     * Returns a supplier of the file's digest, for the last check before the rename. A small file is read when the
     * supplier is called. A large one is read now, in parallel with the writing of its successor, and after that only
     * its stamp can show a change.
     */
    Supplier<byte @Nullable []> check(@Nullable FileVersion seen) {
        Supplier<byte @Nullable []> digest = () -> {
            try {
                FileVersion now = FileVersion.of(file);
                return now == null ? null : now.digest();
            } catch (IOException e) {
                throw new StoreIoException("read " + file, e);
            }
        };
        if (seen == null || !seen.stamp().isLarge()) {
            return digest;
        }
        CompletableFuture<byte @Nullable []> early = CompletableFuture.supplyAsync(
                digest, task -> Threads.daemon("foldlog-digest", task).start());
        return () -> Threads.await(early);
    }

    /** Returns false, with nothing replaced, if the target is no longer what was {@code seen}. */
    boolean replace(@Nullable FileVersion seen, Supplier<byte @Nullable []> check, long shownSeq) throws IOException {
        FileStamp stamp = seen == null ? null : seen.stamp();
        if (seen != null) {
            makeLink();
        }
        boolean renamed = Arrays.equals(check.get(), seen == null ? null : seen.digest()) && rename(stamp);
        if (renamed && Files.exists(link) && !FileStamp.unchanged(stamp, link)) {
            keepLink("edited", shownSeq, 0);
        }
        Files.deleteIfExists(link);
        return renamed;
    }

    /**
     * Like {@link #replace}, for a file whose content the log does not hold, and which is therefore moved to
     * {@code kept/}. Its path there is given to {@code onKept}.
     */
    boolean replaceKeeping(FileVersion seen, Supplier<byte @Nullable []> check, long shownSeq, Consumer<Path> onKept)
            throws IOException {
        String name = file.getFileName().toString();
        Path copy = null;
        if (makeLink()) {
            disk.sync(link);
            disk.syncDirectory(directory.kept());
        } else {
            copy = directory.keep(disk, file, name, CORRUPT, options.clock().instant());
        }
        if (!Arrays.equals(check.get(), seen.digest()) || !rename(seen.stamp())) {
            Files.deleteIfExists(requireNonNullElse(copy, link));
            return false;
        }
        if (copy == null) {
            copy = keepLink(CORRUPT, shownSeq, seen.stamp().fingerprint());
            // The user is about to be told this name, so it must survive a power loss.
            disk.syncDirectory(directory.kept());
        }
        onKept.accept(copy);
        return true;
    }

    /**
     * Clears away the link that an interrupted publish has left. If it holds content that is neither the current file
     * nor a noted version, that is somebody's save, and it is kept.
     */
    void settleLink(PublishNotes notes) throws IOException {
        FileVersion linked = FileVersion.of(link);
        if (linked != null
                && !(Files.exists(file) && Files.isSameFile(link, file))
                && notes.newestFirst().stream().noneMatch(note -> Arrays.equals(note.digest(), linked.digest()))) {
            keepLink("edited", notes.publishedSeq(), 0);
        }
        Files.deleteIfExists(link);
    }

    private Path keepLink(String reason, long shownSeq, long fingerprint) throws IOException {
        Path kept = directory.newKept(
                file.getFileName().toString(), reason, options.clock().instant());
        new ReplacedFiles(directory).watch(new ReplacedFiles.Watched(kept, shownSeq, fingerprint));
        disk.rename(link, kept);
        return kept;
    }

    private boolean makeLink() throws IOException {
        directory.access().createDirectory(directory.kept());
        try {
            Files.createLink(link, file);
            return true;
        } catch (FileSystemException | UnsupportedOperationException e) {
            // Not every filesystem has hard links, and not every user may make one. Then only the check just before the
            // rename protects a save.
            return false;
        }
    }

    private boolean rename(@Nullable FileStamp stamp) throws IOException {
        for (Patience patience = new Patience(RENAME_PATIENCE); FileStamp.unchanged(stamp, file); ) {
            try {
                disk.rename(temporary, file);
            } catch (FileSystemException e) {
                if (e instanceof NoSuchFileException || !patience.pause()) {
                    throw e;
                }
                continue;
            }
            // The new file's access is read before the slow sync. Otherwise a chmod during the sync would be noted as
            // what foldlog itself had set.
            AccessTemplate template = new AccessTemplate(directory);
            String status;
            try {
                status = template.status();
            } finally {
                disk.syncDirectory(directory.parent());
            }
            template.note(status);
            return true;
        }
        return false;
    }
}
