package dev.foldlog.internal.log.disk;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.base.threads.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A private directory for a temporary copy of history. It is deleted when it is closed or the JVM shuts down. If its
 * process is killed, the next process that makes a scratch directory in the same place deletes it.
 *
 * <p>The owner holds a kernel lock on a file in the directory. Unlike a pid, that lock shows even to a process in
 * another container that the owner is alive. A process can lose a kernel lock by accident, so the directory is also
 * kept while the process in its name is seen to be alive.
 */
public final class ScratchDirectory implements Closeable {
    private static final String PREFIX = ".foldlog-scratch-";
    private static final String LOCK = "lock";

    private static final String OWN_PREFIX = prefixOf(ProcessHandle.current().pid());

    private static final Pattern NAME = Pattern.compile(Pattern.quote(PREFIX) + "(\\d{1,18})-.*");

    private final Path path;
    private final Thread atShutdown = Threads.daemon("foldlog-scratch", this::deleteAtShutdown);
    private @Nullable FileChannel lock;
    private boolean deleted;

    private ScratchDirectory(Path path) {
        this.path = path;
    }

    /** Creates a scratch directory among the system's temporary files. */
    public static ScratchDirectory create() throws IOException {
        return createIn(Path.of(System.getProperty("java.io.tmpdir")));
    }

    public static ScratchDirectory createIn(Path parent) throws IOException {
        ScratchDirectory scratch = new ScratchDirectory(Files.createTempDirectory(parent, OWN_PREFIX));
        try {
            scratch.claim();
        } catch (IOException e) {
            scratch.close();
            throw e;
        }
        sweepBeside(scratch.path);
        return scratch;
    }

    public Path resolve(String name) {
        return path.resolve(name);
    }

    private synchronized void claim() throws IOException {
        try {
            Runtime.getRuntime().addShutdownHook(atShutdown);
        } catch (IllegalStateException expected) {
            // The caller runs in a shutdown hook itself.
        }
        // The file is locked before it gets its final name, so that no other process finds it unlocked and deletes the
        // directory.
        Path unnamed = resolve(LOCK + ".new");
        lock = FileChannel.open(unnamed, CREATE_NEW, WRITE);
        lock.tryLock();
        Files.move(unnamed, resolve(LOCK));
    }

    /**
     * Returns the prefix of the directories that a live process makes. The prefix includes a hash of the start time, so
     * it no longer matches once that process has ended.
     */
    private static String prefixOf(long pid) {
        return PREFIX + pid + "-" + Integer.toHexString((Machine.pidSpace() + Machine.startOf(pid)).hashCode()) + "-";
    }

    /** Only the same user's directories are swept, since another user could lead a deletion astray with links. */
    private static void sweepBeside(Path own) {
        try (DirectoryStream<Path> all = Files.newDirectoryStream(requireNonNull(own.getParent()), PREFIX + "*")) {
            for (Path other : all) {
                Matcher name = NAME.matcher(other.getFileName().toString());
                if (name.matches() && !name.group().startsWith(prefixOf(Long.parseLong(name.group(1))))) {
                    deleteIfAbandoned(other, Files.getOwner(own));
                }
            }
        } catch (IOException | DirectoryIteratorException expected) {
            // Some temporary directories may be written but not listed.
        }
    }

    private static void deleteIfAbandoned(Path other, UserPrincipal user) {
        try {
            if (Files.isDirectory(other, LinkOption.NOFOLLOW_LINKS)
                    && Files.getOwner(other, LinkOption.NOFOLLOW_LINKS).equals(user)) {
                try (FileChannel theirs = FileChannel.open(other.resolve(LOCK), WRITE)) {
                    if (theirs.tryLock() != null) {
                        deleteLockLast(other);
                    }
                }
            }
        } catch (IOException | OverlappingFileLockException expected) {
            // Another process is creating or deleting that directory just now.
        }
    }

    /**
     * Deletes the lock file last, so that if this stops midway a later sweep can still tell that the rest is abandoned.
     */
    private static void deleteLockLast(Path directory) throws IOException {
        for (Path child : Disk.list(directory)) {
            if (!child.endsWith(LOCK)) {
                Disk.deleteTree(child);
            }
        }
        Disk.deleteTree(directory);
    }

    private synchronized void delete() throws IOException {
        if (!deleted) {
            deleted = true;
            try (FileChannel held = lock) {
                // During a shutdown another thread may still be filling the directory. The rename stops it from adding
                // files.
                deleteLockLast(Files.move(path, path.resolveSibling(path.getFileName() + "-done")));
            } catch (FileSystemException e) {
                deleteLockLast(path); // A full disk may refuse a rename, and so does Windows while a file is open.
            }
        }
    }

    private void deleteAtShutdown() {
        try {
            delete();
        } catch (IOException expected) {
            // There is nobody left to tell, and the next sweep tries again.
        }
    }

    @Override
    public void close() throws IOException {
        delete();
        try {
            Runtime.getRuntime().removeShutdownHook(atShutdown);
        } catch (IllegalStateException expected) {
            // The shutdown has begun, and the hook finds nothing left to do.
        }
    }
}
