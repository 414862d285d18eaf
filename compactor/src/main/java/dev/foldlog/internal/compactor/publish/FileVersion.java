package dev.foldlog.internal.compactor.publish;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The stamp and the SHA-256 digest that a file had when it was read. */
public record FileVersion(FileStamp stamp, byte[] digest) {
    /** Returns null if there is no file. */
    public static @Nullable FileVersion of(Path file) throws IOException {
        try {
            FileStamp stamp = FileStamp.of(file);
            return stamp == null ? null : new FileVersion(stamp, FileStamp.digest(file));
        } catch (NoSuchFileException e) {
            return null;
        }
    }
}
