package dev.foldlog.internal.log.disk;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * Tells whether a file has a second name, as every file has after {@code cp -al}. A write to such a file would change
 * both copies of the store.
 */
public final class HardLinks {
    private HardLinks() {}

    /** Returns false for a file that is missing, and on a system that does not count links. */
    public static boolean isShared(Path file) throws IOException {
        try {
            return (Integer) Files.getAttribute(file, "unix:nlink") > 1;
        } catch (NoSuchFileException | UnsupportedOperationException e) {
            return false;
        }
    }
}
