package dev.foldlog.internal.log.lock;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.log.disk.Machine;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/**
 * This process as the owner of a {@link Guard}'s locks, and its judge of other owners.
 *
 * <pre>
 * word = space:22 start:20 pid:22     a hash of the boot, the pid namespace and the guard file; a hash of the start time
 * </pre>
 *
 * Each process also keeps a kernel lock on a byte of the guard file that its word names. That lock proves life, but its
 * absence proves nothing, since any close drops it. So an owner without it is dead only if:
 *
 * <ul>
 *   <li>it is of our own space, and the system says that it is gone; or
 *   <li>it is of another, where we cannot ask, and its heartbeat has been silent for two seconds.
 * </ul>
 *
 * Only a process in another container that has dropped its kernel lock, and is then frozen before its next heartbeat takes
 * it again, is judged wrongly. It finds that out before it acknowledges anything.
 */
final class Owner implements Closeable {
    private static final int PID_BITS = 22;
    private static final int START_BITS = 20;
    private static final int SPACE_SHIFT = PID_BITS + START_BITS;
    private static final long SILENCE_NANOS = 2_000_000_000L;

    private static final long PID = ProcessHandle.current().pid();
    private static final String SPACE = Machine.pidSpace();
    private static final long START = hash(Machine.startOf(PID).orElse(""), START_BITS);

    private final FileChannel channel;
    private final long word;
    private @Nullable FileLock presence;

    Owner(Path guardFile, String identity) throws IOException {
        // A pid that does not fit gives a space of its own, so that nobody asks the system about the wrong process.
        long space = hash(SPACE + identity + (PID >> PID_BITS == 0 ? "" : PID), Long.SIZE - SPACE_SHIFT);
        this.word = space << SPACE_SHIFT | START << PID_BITS | lowBits(PID, PID_BITS);
        this.channel = FileChannel.open(guardFile, StandardOpenOption.READ, StandardOpenOption.WRITE);
        renewPresence();
    }

    long word() {
        return word;
    }

    /** Takes the kernel lock again, in case it was dropped. It alternates between two bytes, so that there is no gap. */
    void renewPresence() {
        try {
            FileLock last = presence;
            long position = presenceOf(word) + (last != null && last.position() == presenceOf(word) ? 1 : 0);
            FileLock next = channel.tryLock(position, 1, false);
            if (next != null) {
                presence = next;
                if (last != null) {
                    last.release();
                }
            }
        } catch (IOException | OverlappingFileLockException expected) {
            // Someone is looking at that byte just now, or a second class loader has it. The next heartbeat tries
            // again.
        }
    }

    /** Returns whether another owner is shown to be dead. {@code silentNanos} is the time since its last heartbeat. */
    boolean seesDead(long other, long silentNanos) throws IOException {
        if (other == word) {
            return false;
        }
        boolean ownSpace = other >>> SPACE_SHIFT == word >>> SPACE_SHIFT;
        if ((!ownSpace && silentNanos < SILENCE_NANOS) || isPresent(other)) {
            return false;
        }
        // The start is empty for a process that is hidden from us.
        return !ownSpace
                || Machine.startOf(lowBits(other, PID_BITS))
                        .filter(start ->
                                start.isEmpty() || hash(start, START_BITS) == lowBits(other >>> PID_BITS, START_BITS))
                        .isEmpty();
    }

    private boolean isPresent(long other) throws IOException {
        try (FileLock probe = channel.tryLock(presenceOf(other), 2, true)) {
            return probe == null;
        } catch (OverlappingFileLockException e) {
            return true; // Another thread is asking the same.
        }
    }

    /** The bytes lie far past the end of the file, where locks are allowed and no reader goes. */
    private static long presenceOf(long word) {
        return (1L << 61) | (((word * 0x9e3779b97f4a7c15L) >>> 4) & ~1L);
    }

    private static long hash(String text, int bits) {
        byte[] bytes = text.getBytes(UTF_8);
        return lowBits(Digests.crc(bytes, 0, bytes.length), bits);
    }

    private static long lowBits(long value, int bits) {
        return value & ((1L << bits) - 1);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
