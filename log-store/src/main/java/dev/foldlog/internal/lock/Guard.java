package dev.foldlog.internal.lock;

import static java.nio.file.StandardOpenOption.WRITE;

import dev.foldlog.internal.disk.Disk;
import dev.foldlog.internal.disk.StoreDirectory;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The kernel locks of one store: one byte each of a file that is never deleted. The kernel drops them when their holder
 * dies, and only their holder may break a lock file.
 *
 * <p>Closing any descriptor of the file would drop them all in silence, so a JVM opens it once, here.
 */
public final class Guard implements Closeable {
    /** What a kernel lock protects, with its byte in the file. */
    public enum Part {
        APPEND(0),
        SYNC(1),
        JOB(2),
        CHECKPOINT(3),
        /** Covers taking in an edit, and publishing. It is taken after {@link #JOB}. */
        FILE(4),
        /** Covers every change to {@code archive/}. It is taken before the others. */
        ARCHIVE(5),
        /** Held by one of those who have waited a while for {@link #APPEND}; see {@link AppendGuard}. */
        WAITING(6),
        /** Lines up the writers that need {@code FILE.lock}, so that they can leave it free for others in between. */
        TURN(7);

        private final int offset;

        Part(int offset) {
            this.offset = offset;
        }
    }

    /** By file identity. Its monitor also guards {@code users}. */
    private static final Map<String, Guard> OPEN = new HashMap<>();

    private final String identity;
    private final FileChannel channel;

    private int users;

    private Guard(String identity, FileChannel channel) {
        this.identity = identity;
        this.channel = channel;
    }

    public static Guard open(StoreDirectory directory) throws IOException {
        synchronized (OPEN) {
            Path file = directory.guard();
            try {
                directory.access().createFile(file);
            } catch (FileAlreadyExistsException expected) {
                // Whoever came first made it.
            }
            String identity = Disk.identity(file);
            Guard guard = OPEN.get(identity);
            if (guard == null) {
                FileChannel channel = FileChannel.open(file, WRITE);
                if (!Disk.identity(file).equals(identity)) {
                    channel.close(); // An upgrade has just replaced the file, and this JVM has no lock on the new one
                    // yet.
                    return open(directory);
                }
                guard = new Guard(identity, channel);
                OPEN.put(identity, guard);
            }
            guard.users++;
            return guard;
        }
    }

    public String identity() {
        return identity;
    }

    /** Returns the lock, or null if another process or thread has it. A blocking wait could not time out. */
    public @Nullable Hold tryLock(Part part) throws IOException {
        try {
            FileLock lock = channel.tryLock(part.offset, 1, false);
            return lock == null ? null : new Hold(lock);
        } catch (OverlappingFileLockException e) {
            return null;
        }
    }

    /** Waits for the lock, or returns null when patience runs out. */
    public @Nullable Hold await(Part part, Patience patience) throws IOException {
        Hold hold = tryLock(part);
        while (hold == null && patience.pause()) {
            if (part == Part.APPEND && !patience.isYoung()) {
                try (Hold waiting = tryLock(Part.WAITING)) {
                    // Whoever has not got that byte tries for it again, since its holder will soon be through.
                    do {
                        hold = tryLock(part);
                    } while (hold == null && waiting != null && patience.pause());
                }
            } else {
                hold = tryLock(part);
            }
        }
        return hold;
    }

    /** A kernel lock in hand. */
    public static final class Hold implements Closeable {
        private final FileLock lock;

        private Hold(FileLock lock) {
            this.lock = lock;
        }

        @Override
        public void close() throws IOException {
            lock.release();
        }
    }

    @Override
    public void close() throws IOException {
        synchronized (OPEN) {
            if (--users == 0) {
                OPEN.remove(identity);
                channel.close();
            }
        }
    }
}
