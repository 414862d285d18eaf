package dev.foldlog.internal.compactor.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One file's place in a git work tree. It reads the repository's files and nothing more: it writes nothing, and runs no
 * program, since git would run whatever the repository's config names. Where it cannot read them, each answer is "no".
 */
public final class WorkTree {
    private static final String POINTER_PREFIX = "gitdir:";
    private static final Pattern SHA_256 = Pattern.compile("(?im)^\\s*objectformat\\s*=\\s*\"?sha256");

    /**
     * For how long an {@code index.lock} means that git is busy. An older one was left by a crash, or belongs to a
     * commit that waits for its message.
     */
    private static final Duration BUSY_FOR = Duration.ofSeconds(10);

    /** How long after it wrote the file a merge may take to end. */
    private static final Duration MERGE_ENDS_WITHIN = Duration.ofSeconds(2);

    private final Path file;
    private final Path gitDirectory;

    /** The path as git spells it, one byte to a character. */
    private final String name;

    private WorkTree(Path file, Path root, Path gitDirectory) {
        this.file = file;
        this.gitDirectory = gitDirectory;
        String relative = root.relativize(file).toString().replace(File.separatorChar, '/');
        this.name = new String(relative.getBytes(UTF_8), ISO_8859_1);
    }

    /** Returns the innermost work tree that holds the file, or null if there is none. Links are not resolved. */
    public static @Nullable WorkTree around(Path file) {
        Path absolute = file.toAbsolutePath().normalize();
        for (Path root = absolute.getParent(); root != null; root = root.getParent()) {
            Path gitDirectory = gitDirectoryOf(root);
            if (gitDirectory != null) {
                return new WorkTree(absolute, root, gitDirectory);
            }
        }
        return null;
    }

    /** In a linked work tree or a submodule, {@code .git} is a file that says where the directory is. */
    private static @Nullable Path gitDirectoryOf(Path root) {
        Path found = root.resolve(".git");
        if (!found.toFile().exists()) {
            return null;
        }
        String pointer = text(found);
        if (pointer.startsWith(POINTER_PREFIX)) {
            found = resolve(root, pointer.substring(POINTER_PREFIX.length()));
        }
        return found.resolve("HEAD").toFile().exists() ? found : null;
    }

    /** Returns whether git is in the middle of changing the work tree. */
    public boolean isBusy() {
        long lockedMillis = gitDirectory.resolve("index.lock").toFile().lastModified();
        return Math.abs(System.currentTimeMillis() - lockedMillis) < BUSY_FOR.toMillis();
    }

    /**
     * Returns whether git put there, or staged, the version that is now at the path, which has this time and size.
     *
     * <p>{@code git restore --source} without {@code --staged} is not recognised. It leaves nothing in the repository
     * that would tell it from a program that saves an old copy.
     */
    public boolean wrote(FileTime modified, long size) {
        try {
            BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
            if (!now.lastModifiedTime().equals(modified) || now.size() != size) {
                return false;
            }
            Instant time = modified.toInstant();
            int inode = inode();
            List<GitIndex.TrackedFile> entries = index();
            for (GitIndex.TrackedFile entry : entries) {
                if (entry.modified().equals(time) && entry.size() == (int) size && entry.inode() == inode) {
                    return looksCheckedOut(entry, now) || wasStaged(entry);
                }
            }
            return mergeEndedJustAfter(time)
                    && entries.stream().anyMatch(entry -> entry.name().equals(name) && entry.isCleared());
        } catch (IOException e) {
            return false;
        }
    }

    /**
     * Returns whether a merge, cherry-pick, revert or rebase stopped with a conflict in this file, at or after a time,
     * and is not yet concluded. The time is compared with a file's, which may lag the clock by a few milliseconds.
     */
    public boolean conflictedSince(long timeMillis) {
        Instant since = Instant.ofEpochMilli(timeMillis);
        Path message = gitDirectory.resolve("MERGE_MSG");
        if (!modified(message).isBefore(since) && listsConflict(message)) {
            return true;
        }
        // `git am` and `git rebase --apply` write no such message.
        Path patchMerge = gitDirectory.resolve("rebase-apply/patch-merge-index");
        return Files.exists(patchMerge)
                && !modified(patchMerge).isBefore(since)
                && isTracked(GitIndex.TrackedFile::unmerged);
    }

    /**
     * Returns whether git wrote a version of the file after {@code timeMillis}, and before the current version, which
     * was saved at {@code modified}.
     */
    public boolean wroteAnotherSince(long timeMillis, FileTime modified) {
        return isTracked(entry -> entry.modified().toEpochMilli() > timeMillis
                && entry.modified().isBefore(modified.toInstant())
                && !wasRenamed(entry));
    }

    /** Returns whether the index can be read, and has an entry for the file that meets the condition. */
    private boolean isTracked(Predicate<GitIndex.TrackedFile> condition) {
        try {
            return index().stream().anyMatch(entry -> entry.name().equals(name) && condition.test(entry));
        } catch (IOException e) {
            return false;
        }
    }

    private static boolean wasRenamed(GitIndex.TrackedFile entry) {
        return Duration.between(entry.modified(), entry.changed()).toMillis() >= 1;
    }

    /**
     * Returns whether a merge message lists this file as a conflict. The list ends the message, and each of its lines
     * is the comment character, a tab and a path.
     */
    private boolean listsConflict(Path message) {
        String text = new String(bytes(message), ISO_8859_1);
        int list = text.lastIndexOf(" Conflicts:\n");
        return list >= 0 && text.indexOf("\t" + name + "\n", list) >= 0;
    }

    /**
     * Returns whether the file looks as if git created it. A matching index entry does not prove that, because {@code
     * git status} also refreshes the entry of a file that another program saved with the same bytes. Git creates a file
     * under its final name and fills it at once. So git did not write a file that was renamed into place, which shows
     * in its change time, nor a file that was created long before it was written.
     */
    private static boolean looksCheckedOut(GitIndex.TrackedFile entry, BasicFileAttributes now) {
        // Where the JDK does not know when a file was created, it gives the time of the last write, or the epoch.
        Instant created = now.creationTime().toInstant();
        Duration slowestWrite = Duration.ofSeconds(1 + (now.size() >> 22));
        return !wasRenamed(entry)
                && (created.equals(Instant.EPOCH) || !created.plus(slowestWrite).isBefore(entry.modified()));
    }

    /** {@code git add} writes the blob, or touches it if it is there. {@code git status} does neither. */
    private boolean wasStaged(GitIndex.TrackedFile entry) {
        Path blob = commonDirectory()
                .resolve("objects")
                .resolve(entry.blob().substring(0, 2))
                .resolve(entry.blob().substring(2));
        return !modified(blob).isBefore(entry.modified());
    }

    /**
     * Returns whether a merge ended just after the file was written. This recognises an applied stash, after which git
     * clears the index entries of the files that it wrote. The index's own time proves nothing, since {@code git
     * status} rewrites the index too, but only a merge writes {@code AUTO_MERGE}.
     */
    private boolean mergeEndedJustAfter(Instant written) {
        Instant merged = modified(gitDirectory.resolve("AUTO_MERGE"));
        return !merged.isBefore(written) && merged.isBefore(written.plus(MERGE_ENDS_WITHIN));
    }

    private List<GitIndex.TrackedFile> index() throws IOException {
        boolean sha256 =
                SHA_256.matcher(text(commonDirectory().resolve("config"))).find();
        return GitIndex.read(gitDirectory, sha256 ? 32 : 20);
    }

    /** Linked work trees share the objects and the config of the main one. */
    private Path commonDirectory() {
        return resolve(gitDirectory, text(gitDirectory.resolve("commondir")));
    }

    /** Git notes 0 on a system that has no inodes. */
    private int inode() throws IOException {
        return file.getFileSystem().supportedFileAttributeViews().contains("unix")
                ? ((Number) Files.getAttribute(file, "unix:ino")).intValue()
                : 0;
    }

    private static Path resolve(Path base, String path) {
        try {
            return base.resolve(path.strip());
        } catch (InvalidPathException e) {
            return base;
        }
    }

    /** Returns when a file was last written, or the earliest instant if it is missing. */
    private static Instant modified(Path path) {
        try {
            return Files.getLastModifiedTime(path).toInstant();
        } catch (IOException e) {
            return Instant.MIN;
        }
    }

    private static String text(Path path) {
        return new String(bytes(path), UTF_8);
    }

    /**
     * Anything but a small regular file counts as empty, since a pipe would block and a huge file would fill the heap.
     */
    private static byte[] bytes(Path path) {
        try {
            return Files.isRegularFile(path) && Files.size(path) < 16 << 20 ? Files.readAllBytes(path) : new byte[0];
        } catch (IOException e) {
            return new byte[0];
        }
    }
}
