package dev.foldlog;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDirFactory;

/**
 * Makes a temporary directory on tmpfs, where there is one with room. A {@link SimulatedDisk} decides for itself what
 * survives, so a real disk under it would only cost time.
 */
final class InMemory implements TempDirFactory {
    private static final Path TMPFS = Path.of("/dev/shm");
    private static final long NEEDED_BYTES = 48 << 20;

    @Override
    public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext extension) throws IOException {
        boolean usable = Files.isWritable(TMPFS) && TMPFS.toFile().getUsableSpace() >= NEEDED_BYTES;
        return (usable ? Files.createTempDirectory(TMPFS, "foldlog") : Files.createTempDirectory("foldlog"))
                .toRealPath();
    }
}
