package dev.foldlog.internal.log.lock;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.base.threads.Threads;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.Headroom;
import dev.foldlog.internal.log.disk.Mappings;
import dev.foldlog.internal.log.disk.StoreDirectory;
import java.io.Closeable;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.MappedByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The locks by which a store's writers take turns. Each lock is a word in the mapped file {@code guard}, which is zero
 * while the lock is free and otherwise names its {@link Owner}. A lock is taken by compare-and-set, and is taken away
 * only from an owner that is shown to be dead.
 *
 * <p>Kernel locks would not do. A process loses all of them, in silence, when any of its threads closes any descriptor
 * of the file, as a backup or an indexer does.
 *
 * <pre>
 * slot = owner:i64 alive-at-nanos:i64 turns:i64     one for each part, 64 bytes apart
 * </pre>
 */
public final class Guard implements Closeable {
    /** What a lock protects. */
    public enum Part {
        APPEND(0),
        SYNC(1),
        JOB(2),
        CHECKPOINT(3),
        /** Covers taking in an edit, and publishing. It is taken after {@link #JOB}. */
        FILE(4),
        /** Covers every change to {@code archive/}. It is taken before the others. */
        ARCHIVE(5),
        /** Held by the one writer that is scrubbing: reading old history to find damage. */
        SCRUB(6),
        /** Lines up the writers that need {@code FILE.lock}, so that they can leave it free for others in between. */
        TURN(7);

        private final int offset;

        Part(int slot) {
            this.offset = 64 * slot;
        }
    }

    private static final int FILE_BYTES = 4096;
    private static final int ALIVE_AT = 8;
    private static final int TURNS_AT = 16;
    private static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, LITTLE_ENDIAN);

    /**
     * An owner that took the lock or wrote a heartbeat this recently is assumed to be alive. Most locks are released
     * within this time, so the costly check of the owner is rare.
     */
    private static final long ASSUMED_ALIVE_NANOS = 1_000_000;

    private static final long HEARTBEAT_NANOS = 250_000_000;

    /**
     * This process's open guards, by the identity of their file. The map's monitor also guards {@code users} and
     * {@code beating}.
     */
    private static final Map<String, Guard> OPEN = new HashMap<>();

    private static boolean beating;

    private final String identity;
    private final MappedByteBuffer slots;
    private final Owner self;
    private final Headroom headroom;
    private int users;

    private Guard(StoreDirectory directory, String identity) throws IOException {
        Path file = directory.guard();
        this.identity = identity;
        this.slots = Mappings.mapShared(file, FILE_BYTES);
        this.headroom = new Headroom(directory.path());
        this.self = new Owner(file, identity);
    }

    public static Guard open(StoreDirectory directory) throws IOException {
        synchronized (OPEN) {
            Path file = directory.guard();
            directory.createIfMissing(file);
            String identity = Disk.identity(file);
            Guard guard = OPEN.get(identity);
            if (guard == null) {
                guard = new Guard(directory, identity);
                if (!Disk.identity(file).equals(identity)) {
                    guard.self.close(); // An upgrade has just replaced the file.
                    return open(directory);
                }
                OPEN.put(identity, guard);
            }
            if (!beating) {
                Threads.daemon("foldlog-heartbeat", Guard::beatWhileAnyIsOpen).start();
                beating = true;
            }
            guard.users++;
            return guard;
        }
    }

    public String identity() {
        return identity;
    }

    /** Returns the lock, or null if another process or thread has it. */
    public @Nullable Hold tryLock(Part part) throws IOException {
        long owner = load(part.offset);
        long now = System.nanoTime();
        if (owner != 0) {
            long silentNanos = Math.abs(now - load(part.offset + ALIVE_AT));
            if (silentNanos < ASSUMED_ALIVE_NANOS || !self.seesDead(owner, silentNanos)) {
                return null;
            }
        }
        headroom.requireForLock();
        // The time is written before the owner, so that nobody judges the new owner by the previous owner's heartbeat.
        LONGS.setRelease(slots, part.offset + ALIVE_AT, now);
        if (!LONGS.compareAndSet(slots, part.offset, owner, self.word())) {
            return null;
        }
        LONGS.setRelease(slots, part.offset + TURNS_AT, load(part.offset + TURNS_AT) + 1);
        return new Hold(part);
    }

    /**
     * Waits for the lock, or returns null when the time is up. The time limit restarts whenever the lock changes hands.
     */
    public @Nullable Hold await(Part part, Patience patience) throws IOException {
        Hold hold = tryLock(part);
        for (long turns = load(part.offset + TURNS_AT); hold == null; hold = tryLock(part)) {
            if (turns != load(part.offset + TURNS_AT)) {
                turns = load(part.offset + TURNS_AT);
                patience.sawProgress();
            }
            if (!patience.pause()) {
                return null;
            }
        }
        return hold;
    }

    /** A lock that this process holds. Closing releases it. */
    public final class Hold implements Closeable {
        private final Part part;
        private boolean released;

        private Hold(Part part) {
            this.part = part;
        }

        /**
         * Fails if another process judged this one dead and took the lock. {@link Owner} describes the one case in
         * which that can happen.
         */
        public void requireHeld() throws IOException {
            if (load(part.offset) != self.word()) {
                throw takenAway();
            }
        }

        @Override
        public void close() throws IOException {
            boolean held = released || LONGS.compareAndSet(slots, part.offset, self.word(), 0L);
            released = true;
            if (!held) {
                throw takenAway();
            }
        }

        private IOException takenAway() {
            return new IOException("another process took this one for dead, and took its "
                    + part.name().toLowerCase(Locale.ROOT) + " lock");
        }
    }

    private long load(int offset) {
        return (long) LONGS.getVolatile(slots, offset);
    }

    private static void beatWhileAnyIsOpen() {
        while (true) {
            LockSupport.parkNanos(HEARTBEAT_NANOS);
            Thread.interrupted(); // Clears any interrupt, which would end every later pause at once.
            synchronized (OPEN) {
                OPEN.values().forEach(guard -> Threads.survive(guard::beat));
                beating = !OPEN.isEmpty();
                if (!beating) {
                    return;
                }
            }
        }
    }

    private void beat() {
        self.renewPresence();
        try {
            for (Part part : Part.values()) {
                if (load(part.offset) == self.word()) {
                    LONGS.setRelease(slots, part.offset + ALIVE_AT, System.nanoTime());
                }
            }
        } catch (InternalError expected) {
            // This store's map cannot be written, which its writers will find out themselves. The heartbeats of other
            // stores must go on.
        }
    }

    @Override
    public void close() throws IOException {
        synchronized (OPEN) {
            if (--users == 0) {
                OPEN.remove(identity);
                self.close();
            }
        }
    }
}
