package dev.foldlog.internal.log.disk;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Tells whether a file has another name, as each has after {@code cp -al}. Writing into it would then change both copies. */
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
