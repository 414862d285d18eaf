package dev.foldlog.internal.log.disk;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Stops writers before they touch a memory map on a copy-on-write disk that is nearly full. On such a disk, writing
 * zeros ahead reserves nothing: each change to a page needs a new block, and if there is none the process gets SIGBUS.
 * So a writer first proves that there is room by an ordinary write to a nameless file, which fails with a plain error.
 *
 * <p>On any other filesystem this does nothing. Thread-safe.
 */
public final class Headroom {
    /** Covers what the holder of a lock changes in {@code guard} and {@code control}. */
    private static final int LOCK_BYTES = 128 << 10;

    /**
     * Covers Chronicle's header, index and metadata, and the kernel's rounding up to groups of pages. It is well above
     * {@link #LOCK_BYTES}, so that a frame which was appended leaves room to take the lock for its fsync.
     */
    private static final int FRAME_BYTES = 1 << 20;

    /**
     * With this much free space, the trial write is made only once in {@link #BELIEVED_NANOS}. The reported free space
     * ignores quotas and lags behind writes, so it is never trusted for longer, or when it is lower.
     */
    private static final long PLENTY_BYTES = 1L << 30;

    private static final long BELIEVED_NANOS = 100_000_000;

    private final Path directory;
    private final boolean needed;
    private volatile long probedNanos = System.nanoTime() - BELIEVED_NANOS;

    public Headroom(Path directory) {
        this.directory = directory;
        this.needed = Filesystem.of(directory).mayCopyOnWrite();
    }

    /** Fails unless there is room to take a lock, and to work under it. */
    public void requireForLock() throws IOException {
        require(LOCK_BYTES);
    }

    /** Fails unless there is room to append a frame of this length. */
    public void requireForFrame(int length) throws IOException {
        require((long) FRAME_BYTES + length);
    }

    private void require(long bytes) throws IOException {
        if (needed
                && (System.nanoTime() - probedNanos >= BELIEVED_NANOS
                        || directory.toFile().getUsableSpace() < PLENTY_BYTES + bytes)) {
            probe(bytes);
            probedNanos = System.nanoTime();
        }
    }

    /** The file is unlinked as it is opened and never synced, so its bytes are reserved but do not reach the disk. */
    private void probe(long bytes) throws IOException {
        Path file = directory.resolve(
                "headroom-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
        byte[] zeros = new byte[LOCK_BYTES];
        try (OutputStream out = Files.newOutputStream(file, CREATE_NEW, WRITE, DELETE_ON_CLOSE)) {
            for (long done = 0; done < bytes; done += zeros.length) {
                out.write(zeros);
            }
        } catch (NoSuchFileException expected) {
            // The store was deleted, which its writers find out and report by themselves.
        }
    }
}
