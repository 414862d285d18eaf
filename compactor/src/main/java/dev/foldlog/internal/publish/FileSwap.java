package dev.foldlog.internal.publish;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.disk.Disk;
import dev.foldlog.internal.disk.StoreDirectory;
import dev.foldlog.internal.lock.Patience;
import dev.foldlog.internal.log.Threads;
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

    private final StoreDirectory directory;
    private final Disk disk;
    private final Path file;

    /** A second name of the replaced file, which catches a program that is still writing into it. */
    final Path link;

    FileSwap(StoreDirectory directory, Disk disk) {
        this.directory = directory;
        this.disk = disk;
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
    boolean replace(Path temporary, @Nullable FileVersion seen, Supplier<byte @Nullable []> check) throws IOException {
        FileStamp stamp = seen == null ? null : seen.stamp();
        if (seen != null) {
            makeLink();
        }
        boolean renamed = Arrays.equals(check.get(), seen == null ? null : seen.digest()) && rename(temporary, stamp);
        if (!renamed || FileStamp.unchanged(stamp, link)) {
            Files.deleteIfExists(link);
        }
        return renamed;
    }

    private void makeLink() throws IOException {
        directory.access().createDirectory(directory.kept());
        try {
            Files.createLink(link, file);
        } catch (FileSystemException | UnsupportedOperationException expected) {
            // Not every filesystem has hard links, and not every user may make one. The last check remains.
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
            disk.syncDirectory(directory.parent());
            return true;
        }
        return false;
    }
}
