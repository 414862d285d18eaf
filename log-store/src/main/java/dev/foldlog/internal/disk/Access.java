package dev.foldlog.internal.disk;

import static java.nio.file.attribute.PosixFilePermission.GROUP_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.GROUP_READ;
import static java.nio.file.attribute.PosixFilePermission.GROUP_WRITE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_READ;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_WRITE;
import static java.nio.file.attribute.PosixFilePermission.OWNER_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.OWNER_READ;
import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Who may use a file: its mode, owner and group. What foldlog creates copies them, whatever the umask says. */
public final class Access {
    /** What the system gives a new file. */
    public static final Access DEFAULT = new Access(null);

    private static final Set<PosixFilePermission> OWNER_ONLY = EnumSet.of(OWNER_READ, OWNER_WRITE, OWNER_EXECUTE);

    private final @Nullable PosixFileAttributes model;

    private Access(@Nullable PosixFileAttributes model) {
        this.model = model;
    }

    /** Returns the access to {@code model}, or the default if it is missing or the system has no such notion. */
    public static Access of(Path model) throws IOException {
        try {
            return new Access(Files.readAttributes(model, PosixFileAttributes.class));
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
        Files.createFile(file, PosixFilePermissions.asFileAttribute(EnumSet.of(OWNER_READ, OWNER_WRITE)));
        apply(model, file, fileMode(model));
    }

    private static Set<PosixFilePermission> fileMode(PosixFileAttributes model) {
        Set<PosixFilePermission> mode = EnumSet.of(OWNER_READ, OWNER_WRITE);
        mode.addAll(model.permissions());
        mode.removeAll(EnumSet.of(OWNER_EXECUTE, GROUP_EXECUTE, OTHERS_EXECUTE));
        return mode;
    }

    /** Follows a change of the model's mode, owner or group through a directory that was made after it. */
    public void applyToTree(Path directory) throws IOException {
        if (model == null) {
            return;
        }
        PosixFileAttributes before = Files.readAttributes(directory, PosixFileAttributes.class);
        applyToDirectory(directory);
        PosixFileAttributes after = Files.readAttributes(directory, PosixFileAttributes.class);
        if (!before.permissions().equals(after.permissions())
                || !before.group().equals(after.group())
                || !before.owner().equals(after.owner())) {
            for (Path child : Disk.list(directory)) {
                if (Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS)) {
                    applyToTree(child);
                } else if (Files.isRegularFile(child, LinkOption.NOFOLLOW_LINKS)) {
                    permitted(() -> apply(model, child, fileMode(model)));
                }
            }
        }
    }

    /** Creates the directory unless it is there. */
    public void createDirectory(Path directory) throws IOException {
        try {
            if (model == null) {
                Files.createDirectory(directory);
            } else {
                Files.createDirectory(directory, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
                applyToDirectory(directory);
            }
        } catch (FileAlreadyExistsException e) {
            if (!Files.isDirectory(directory)) {
                throw e;
            }
        }
    }

    /** Lets those who may read the model enter the directory, and those who may write it change the directory. */
    private void applyToDirectory(Path directory) throws IOException {
        if (model != null) {
            Set<PosixFilePermission> mode = EnumSet.copyOf(OWNER_ONLY);
            mode.addAll(model.permissions());
            mode.removeAll(EnumSet.of(GROUP_EXECUTE, OTHERS_EXECUTE));
            if (mode.contains(GROUP_READ)) {
                mode.add(GROUP_EXECUTE);
            }
            if (mode.contains(OTHERS_READ)) {
                mode.add(OTHERS_EXECUTE);
            }
            apply(model, directory, mode);
        }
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
            // The group's rights were meant for another group, so ours gets what everyone gets.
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

    private interface Change {
        void make() throws IOException;
    }

    /** Only root may give a file away, only its owner may change it, and some filesystems keep no modes. */
    private static boolean permitted(Change change) throws IOException {
        try {
            change.make();
            return true;
        } catch (FileSystemException e) {
            return false;
        }
    }
}
