package dev.foldlog.internal.api.store;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.log.disk.StoreDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Finds the store that a path means. */
public final class StorePaths {
    private static final int MOST_LINKS = 40;

    private StorePaths() {}

    /** Follows symbolic links, even to a file that is yet to be made, so that every path to a file finds one log. */
    public static StoreDirectory ofFile(Path file) {
        try {
            Path path = file.toAbsolutePath();
            for (int links = 0; Files.isSymbolicLink(path); links++) {
                if (links == MOST_LINKS) {
                    throw new InvalidInputException(file + " is a loop of symbolic links");
                }
                path = path.resolveSibling(Files.readSymbolicLink(path));
            }
            if (Files.isDirectory(path)) {
                throw new InvalidInputException(file + " is a directory; name the JSON or TDL file itself");
            }
            return StoreDirectory.beside(
                    requireNonNull(path.getParent()).toRealPath().resolve(path.getFileName()));
        } catch (NoSuchFileException e) {
            throw new NotFoundException("there is no directory " + e.getFile() + " for " + file);
        } catch (IOException e) {
            throw new StoreIoException("open " + file, e);
        }
    }

    /**
     * Like {@link #ofFile}, but the path may also be the {@code .foldlog} directory itself, even if that was renamed.
     */
    public static StoreDirectory ofSource(Path source) {
        StoreDirectory directory = new StoreDirectory(source.toAbsolutePath().normalize());
        return Files.isDirectory(source) && directory.exists() ? directory : ofFile(source);
    }
}
