package dev.foldlog.internal.compactor.publish;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The canonical file as it was at one look. */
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
