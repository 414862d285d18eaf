package dev.foldlog.internal.log.lock;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.error.LockTimeoutException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.NewFile;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.options.LogOptions;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The lock file {@code FILE.lock}, which is held for a whole job. Any program may take it by creating it with O_EXCL.
 * foldlog instead links a finished file into place, which is just as exclusive and never shows an empty file. foldlog
 * also holds the job guard, so that no two of its processes break a dead holder's lock at once.
 */
public final class JobLock implements AutoCloseable {
    public static final Duration STALE_AFTER = Duration.ofHours(1);

    private final StoreDirectory directory;
    private final LogOptions options;
    private final Guard guard;
    private final Guard.Hold hold;
    private Holder holder;
    private boolean released;

    private JobLock(StoreDirectory directory, LogOptions options, Guard guard, Guard.Hold hold, Holder holder) {
        this.directory = directory;
        this.options = options;
        this.guard = guard;
        this.hold = hold;
        this.holder = holder;
    }

    /** Takes the lock, or returns null if it is held. A lock from another host is broken after {@code staleAfter}. */
    public static @Nullable JobLock tryAcquire(
            StoreDirectory directory, LogOptions options, String name, Duration staleAfter) {
        return tryAcquire(directory, options, name, staleAfter, false);
    }

    private static @Nullable JobLock tryAcquire(
            StoreDirectory directory, LogOptions options, String name, Duration staleAfter, boolean exclusive) {
        try {
            Guard guard = Guard.open(directory);
            Guard.Hold hold = null;
            JobLock lock = null;
            try {
                hold = guard.tryLock(Guard.Part.JOB);
                if (hold != null && clear(directory.jobLock(), options, staleAfter)) {
                    Holder self = Holder.self(name, options.clock().instant());
                    self = exclusive ? self.exclusive() : self;
                    if (link(directory, options.disk(), self)) {
                        lock = new JobLock(directory, options, guard, hold, self);
                    }
                }
                return lock;
            } finally {
                if (lock == null) {
                    release(guard, hold);
                }
            }
        } catch (IOException e) {
            throw new StoreIoException("take " + directory.jobLock(), e);
        }
    }

    /** Waits for the lock. {@code onWait} is told once who holds it. */
    public static JobLock acquire(
            StoreDirectory directory, LogOptions options, String name, Duration staleAfter, Consumer<String> onWait) {
        return acquire(directory, options, name, staleAfter, onWait, false, () -> false);
    }

    /**
     * Waits for the lock, unless {@code stopped} ends the wait. If {@code exclusive}, the lock file says so; see
     * {@link Holder#isExclusive}.
     */
    public static JobLock acquire(
            StoreDirectory directory,
            LogOptions options,
            String name,
            Duration staleAfter,
            Consumer<String> onWait,
            boolean exclusive,
            BooleanSupplier stopped) {
        boolean told = false;
        for (Patience patience = new Patience(options.timeout()); ; ) {
            JobLock lock = tryAcquire(directory, options, name, staleAfter, exclusive);
            if (lock != null) {
                return lock;
            }
            if (stopped.getAsBoolean()) {
                throw new LockTimeoutException("an interrupt, or closing the store, ended the wait for "
                        + directory.jobLock() + ", " + describeHolder(directory));
            }
            if (!patience.pause()) {
                throw patience.timedOut(directory.jobLock(), describeHolder(directory));
            }
            if (!told && patience.waited().toMillis() > 200) {
                told = true;
                onWait.accept("waiting for " + directory.jobLock() + ", " + describeHolder(directory));
            }
        }
    }

    /** Returns what the lock file says, or null if there is none. */
    public static @Nullable String readText(StoreDirectory directory) {
        try {
            return Holder.readText(directory.jobLock());
        } catch (IOException e) {
            throw new StoreIoException("read " + directory.jobLock(), e);
        }
    }

    /** Says who holds the lock, in words that follow the lock's path in a message. */
    public static String describeHolder(StoreDirectory directory) {
        String text = readText(directory);
        if (text == null) {
            return "held by one process after another";
        }
        if (LockFile.isUnreadable(directory.jobLock(), text)) {
            return "held by " + LockFile.describe(directory.jobLock(), text) + "; if that is gone, run `foldlog unlock "
                    + directory.file() + " --force`";
        }
        return Holder.parse(text)
                .map(found -> "held by " + found.describe())
                .orElse("which names no holder; if no program is using it, run `foldlog unlock " + directory.file()
                        + "`");
    }

    public Holder holder() {
        return holder;
    }

    /** Notes the command that the job runs, so that the lock outlives this process for as long as the command does. */
    public void running(long commandPid) {
        try {
            Holder extended = holder.running(commandPid);
            Files.move(draft(directory, options.disk(), extended), directory.jobLock(), StandardCopyOption.ATOMIC_MOVE);
            holder = extended;
        } catch (IOException e) {
            throw new StoreIoException("write " + directory.jobLock(), e);
        }
    }

    /** Returns whether the path is free, after breaking a dead holder's lock. */
    private static boolean clear(Path lock, LogOptions options, Duration staleAfter) throws IOException {
        String text = Holder.readText(lock);
        if (text == null) {
            return true;
        }
        // A file without a pid is left alone, because another program may have created it and not yet written to it.
        Holder found = Holder.parse(text).orElse(null);
        if (found == null || found.seenAlive()) {
            return false;
        }
        Instant staleBefore = options.clock().instant().minus(staleAfter);
        boolean dead = found.madeOnThisMachine()
                || found.time().filter(time -> time.isBefore(staleBefore)).isPresent();
        if (dead && LockFile.deleteIfUnchanged(lock, text)) {
            options.warnings()
                    .accept("broke " + lock + ", left by " + found.describe()
                            + (found.madeOnThisMachine() ? ", which is gone" : ", which is stale"));
            return true;
        }
        return false;
    }

    private static boolean link(StoreDirectory directory, Disk disk, Holder self) throws IOException {
        Path draft = draft(directory, disk, self);
        try {
            Files.createLink(directory.jobLock(), draft);
            return true;
        } catch (FileAlreadyExistsException e) {
            return false;
        } catch (FileSystemException | UnsupportedOperationException noHardLinks) {
            return LockFile.create(directory.jobLock(), self);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /**
     * Writes the lock's text to a temporary file. The file is synced, because otherwise a power loss could leave an
     * empty lock, which is never broken automatically.
     */
    private static Path draft(StoreDirectory directory, Disk disk, Holder self) throws IOException {
        Path draft = directory.path().resolve("job.lock.new");
        Files.deleteIfExists(draft);
        NewFile.write(disk, draft, directory.access(), self.text().getBytes(UTF_8));
        return draft;
    }

    private static void release(Guard guard, Guard.@Nullable Hold hold) throws IOException {
        try (guard) {
            if (hold != null) {
                hold.close();
            }
        }
    }

    @Override
    public void close() {
        if (released) {
            return;
        }
        released = true;
        try (guard;
                hold) {
            if (!LockFile.deleteIfUnchanged(directory.jobLock(), holder.text())) {
                options.warnings()
                        .accept(directory.jobLock()
                                + " was removed or replaced by someone else while this process held it");
            }
        } catch (IOException e) {
            throw new StoreIoException("release " + directory.jobLock(), e);
        }
    }
}
