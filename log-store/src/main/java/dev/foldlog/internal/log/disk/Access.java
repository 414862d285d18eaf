package dev.foldlog.internal.log.disk;

import static java.nio.file.attribute.PosixFilePermission.GROUP_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.GROUP_READ;
import static java.nio.file.attribute.PosixFilePermission.GROUP_WRITE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_READ;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_WRITE;
import static java.nio.file.attribute.PosixFilePermission.OWNER_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.OWNER_READ;
import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Who may use a file: its mode, owner, group and ACL. They are read from an existing file, the <em>model</em>, and
 * given to the files that foldlog creates, whatever the umask says.
 */
public final class Access {
    /** What the system gives a new file. */
    public static final Access DEFAULT = new Access(Path.of(""), null);

    private static final Set<PosixFilePermission> OWNER_ONLY = EnumSet.of(OWNER_READ, OWNER_WRITE, OWNER_EXECUTE);

    private final Path modelPath;
    private final @Nullable PosixFileAttributes model;

    private Access(Path modelPath, @Nullable PosixFileAttributes model) {
        this.modelPath = modelPath;
        this.model = model;
    }

    /** Returns the access to {@code model}, or the default if it is missing or the system has no such notion. */
    public static Access of(Path model) throws IOException {
        try {
            return new Access(model, Files.readAttributes(model, PosixFileAttributes.class));
        } catch (NoSuchFileException | UnsupportedOperationException e) {
            return DEFAULT;
        }
    }

    /** Creates an empty file that those who may read or write the model may read or write. */
    public void createFile(Path file) throws IOException {
        if (model == null) {
            Files.createFile(file);
            return;
        }
        // A file outside any store's directory, such as a backup, uses the template of the store that holds the model.
        Path template = AccessTemplate.around(file);
        template = template != null ? template : AccessTemplate.around(modelPath);
        if (template != null) {
            Files.copy(template, file, StandardCopyOption.COPY_ATTRIBUTES);
            permitted(() -> Files.setLastModifiedTime(file, FileTime.from(Instant.now())));
        } else {
            Files.createFile(file, PosixFilePermissions.asFileAttribute(EnumSet.of(OWNER_READ, OWNER_WRITE)));
        }
        applyToOwnFile(file);
    }

    /** Gives a file the model's access, except that its owner may write it and nobody may run it. */
    void applyToOwnFile(Path file) throws IOException {
        if (model != null) {
            apply(model, file, fileMode(model));
        }
    }

    private static Set<PosixFilePermission> fileMode(PosixFileAttributes model) {
        Set<PosixFilePermission> mode = EnumSet.of(OWNER_READ, OWNER_WRITE);
        mode.addAll(model.permissions());
        mode.removeAll(EnumSet.of(OWNER_EXECUTE, GROUP_EXECUTE, OTHERS_EXECUTE));
        return mode;
    }

    /**
     * Gives a directory the model's mode, owner and group, and does the same for its content if that changed anything.
     * The ACL is copied too if {@code listMayDiffer}, or if the mode differs, since the group's bits may be an ACL's
     * mask.
     */
    public void applyToTree(Path directory, boolean listMayDiffer) throws IOException {
        if (model == null) {
            return;
        }
        PosixFileAttributes before = Files.readAttributes(directory, PosixFileAttributes.class);
        boolean listed = (listMayDiffer || !before.permissions().equals(directoryMode(model)))
                && AccessList.isOnEither(modelPath, directory);
        if (listed) {
            AccessList.copyToTree(modelPath, directory);
        }
        apply(model, directory, directoryMode(model));
        PosixFileAttributes after = Files.readAttributes(directory, PosixFileAttributes.class);
        if (listed
                || !before.permissions().equals(after.permissions())
                || !before.group().equals(after.group())
                || !before.owner().equals(after.owner())) {
            applyBelow(model, directory);
        }
    }

    private void applyBelow(PosixFileAttributes model, Path directory) throws IOException {
        for (Path child : Disk.list(directory)) {
            if (Files.isRegularFile(child, LinkOption.NOFOLLOW_LINKS)) {
                permitted(() -> applyToOwnFile(child));
            } else if (Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS)
                    && !child.getFileName().toString().startsWith(AccessTemplate.SCRATCH_PREFIX)) {
                permitted(() -> {
                    apply(model, child, directoryMode(model));
                    applyBelow(model, child);
                });
            }
        }
    }

    /** Creates the directory unless it is there. */
    public void createDirectory(Path directory) throws IOException {
        try {
            if (model == null) {
                Files.createDirectory(directory);
            } else {
                // Only a directory whose model is a file needs the ACL copied: inside a store, directories inherit it.
                // The slow check for an ACL comes before the directory is made, because other processes that are
                // creating the same store take their access from the directory as soon as it exists.
                boolean listed = model.isRegularFile()
                        && !Files.exists(directory)
                        && AccessList.isOnEither(
                                modelPath,
                                requireNonNull(directory.toAbsolutePath().getParent()));
                Files.createDirectory(directory, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
                if (listed) {
                    applyToTree(directory, true);
                } else {
                    apply(model, directory, directoryMode(model));
                }
            }
        } catch (FileAlreadyExistsException e) {
            if (!Files.isDirectory(directory)) {
                throw e;
            }
        }
    }

    /** Lets those who may read the model enter the directory, and those who may write it change the directory. */
    private static Set<PosixFilePermission> directoryMode(PosixFileAttributes model) {
        Set<PosixFilePermission> mode = EnumSet.copyOf(OWNER_ONLY);
        mode.addAll(model.permissions());
        mode.removeAll(EnumSet.of(GROUP_EXECUTE, OTHERS_EXECUTE));
        if (mode.contains(GROUP_READ)) {
            mode.add(GROUP_EXECUTE);
        }
        if (mode.contains(OTHERS_READ)) {
            mode.add(OTHERS_EXECUTE);
        }
        return mode;
    }

    /** Gives a file exactly the model's mode. */
    public void applyToFile(Path file) throws IOException {
        if (model != null) {
            apply(model, file, new HashSet<>(model.permissions()));
        }
    }

    private static void apply(PosixFileAttributes model, Path path, Set<PosixFilePermission> mode) throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(path, PosixFileAttributeView.class);
        PosixFileAttributes now = view.readAttributes();
        if (!now.group().equals(model.group()) && !permitted(() -> view.setGroup(model.group()))) {
            // The file could not be given to the model's group. The group that it has instead gets no more rights than
            // everyone has.
            if (!mode.contains(OTHERS_READ)) {
                mode.removeAll(EnumSet.of(GROUP_READ, GROUP_EXECUTE));
            }
            if (!mode.contains(OTHERS_WRITE)) {
                mode.remove(GROUP_WRITE);
            }
        }
        if (!now.permissions().equals(mode)) {
            permitted(() -> view.setPermissions(mode));
        }
        if (!now.owner().equals(model.owner())) {
            permitted(() -> view.setOwner(model.owner()));
        }
    }

    interface AttributeChange {
        void make() throws IOException;
    }

    /**
     * Tries a change, and returns false if the system refuses it. Refusals are normal: only root may give a file away,
     * only a file's owner may change its mode, and some filesystems keep no modes.
     */
    static boolean permitted(AttributeChange change) throws IOException {
        try {
            change.make();
            return true;
        } catch (FileSystemException e) {
            return false;
        }
    }
}
