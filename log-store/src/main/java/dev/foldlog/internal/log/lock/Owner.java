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
 * Identifies this process as the owner of a {@link Guard}'s locks, and judges whether other owners are dead. An owner's
 * <em>space</em> is the set of processes that can look up each other's pids.
 *
 * <pre>
 * word  = space:22 start:20 pid:22
 * space = a hash of the boot, the pid namespace and the guard file
 * start = a hash of the process's start time
 * </pre>
 *
 * Each process also keeps a kernel lock on a byte of the guard file, at a position derived from its word. That lock
 * proves that the process is alive. Its absence proves nothing, because closing any descriptor of the file drops it. So
 * an owner without a kernel lock counts as dead only if:
 *
 * <ul>
 *   <li>it is in our own space, and the system says that its process is gone; or
 *   <li>it is in another space, where we cannot ask the system, and its heartbeat has been silent for two seconds.
 * </ul>
 *
 * One case is judged wrongly: a process in another container that drops its kernel lock, and is frozen before its next
 * heartbeat takes that lock again. Such a process notices the loss before it acknowledges anything.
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
        // A pid that is too large for its bits gets a space of its own, so that nobody looks up the truncated pid and
        // judges the wrong process.
        long space = hash(SPACE + identity + (PID >> PID_BITS == 0 ? "" : PID), Long.SIZE - SPACE_SHIFT);
        this.word = space << SPACE_SHIFT | START << PID_BITS | lowBits(PID, PID_BITS);
        this.channel = FileChannel.open(guardFile, StandardOpenOption.READ, StandardOpenOption.WRITE);
        renewPresence();
    }

    long word() {
        return word;
    }

    /**
     * Takes the kernel lock again, in case it was dropped. It alternates between two bytes, and locks the new one
     * before it releases the old, so that one is always held.
     */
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
            // Another process is probing that byte just now, or a second copy of this class in the JVM holds it. The
            // next heartbeat tries again.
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
            return true; // Another thread of this process is probing the same bytes, so nothing is proved.
        }
    }

    /**
     * Returns the position of an owner's two bytes. They lie far past the end of the file, where locking is allowed and
     * disturbs no reader.
     */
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
