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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Renames a finished file over the canonical one, unless someone has changed that since it was looked at. */
final class FileSwap {
    /** Windows refuses a rename while another program has the target open. */
    private static final Duration RENAME_PATIENCE = Duration.ofSeconds(3);

    private static final String CORRUPT = "corrupt";

    private final StoreDirectory directory;
    private final LogOptions options;
    private final Disk disk;
    private final Path file;

    /** A second name of the replaced file, which catches a program that is still writing into it. */
    private final Path link;

    FileSwap(StoreDirectory directory, LogOptions options) {
        this.directory = directory;
        this.options = options;
        this.disk = options.disk();
        this.file = directory.file();
        this.link = directory.kept().resolve("replaced");
    }

    /** Starts checking the file's content again. A large one is read while its successor is written, and then its stamp must do. */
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
    boolean replace(Path temporary, @Nullable FileVersion seen, Supplier<byte @Nullable []> check, long shownSeq)
            throws IOException {
        FileStamp stamp = seen == null ? null : seen.stamp();
        if (seen != null) {
            makeLink();
        }
        boolean renamed = Arrays.equals(check.get(), seen == null ? null : seen.digest()) && rename(temporary, stamp);
        if (renamed && Files.exists(link) && !FileStamp.unchanged(stamp, link)) {
            keepLink("edited", shownSeq, 0);
        }
        Files.deleteIfExists(link);
        return renamed;
    }

    /** Like {@link #replace}, for a file that the log does not account for. Returns where that is kept, or null. */
    @Nullable
    Path replaceKeeping(Path temporary, FileVersion seen, Supplier<byte @Nullable []> check, long shownSeq)
            throws IOException {
        Path copy = null;
        if (makeLink()) {
            disk.sync(link);
            disk.syncDirectory(directory.kept());
        } else {
            copy = directory.keep(
                    disk,
                    file,
                    file.getFileName().toString(),
                    CORRUPT,
                    options.clock().instant());
        }
        if (!Arrays.equals(check.get(), seen.digest()) || !rename(temporary, seen.stamp())) {
            Files.deleteIfExists(requireNonNullElse(copy, link));
            return null;
        }
        return copy != null ? copy : keepLink(CORRUPT, shownSeq, seen.stamp().fingerprint());
    }

    /** A link that outlived its publish holds a known version, or else something that must not be lost. */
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
            // Not every filesystem has hard links, and not every user may make one. The last check remains.
            return false;
        }
    }

    private boolean rename(Path temporary, @Nullable FileStamp stamp) throws IOException {
        for (Patience patience = new Patience(RENAME_PATIENCE); FileStamp.unchanged(stamp, file); ) {
            try {
                disk.rename(temporary, file);
            } catch (FileSystemException e) {
                if (e instanceof NoSuchFileException || !patience.pause()) {
                    throw e;
                }
                continue;
            }
            // Read before the slow sync, so that a change of access meanwhile does not pass for our own.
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
