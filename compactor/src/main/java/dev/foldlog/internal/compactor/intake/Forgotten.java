package dev.foldlog.internal.compactor.intake;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.Replacement;
import dev.foldlog.internal.log.disk.StoreDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The file {@code forgotten}: the seq at which a restore or a repair took the log back. Copies of the canonical file
 * may exist that show states which the log no longer holds.
 */
public final class Forgotten {
    private Forgotten() {}

    public static void note(StoreDirectory directory, Disk disk, long seq) {
        Replacement.write(
                disk,
                path(directory),
                directory,
                true,
                out -> out.write(Long.toString(seq).getBytes(UTF_8)));
    }

    /** Returns the noted seq, or 0 if the log was never taken back. */
    static long seq(StoreDirectory directory) throws IOException {
        String text = Files.exists(path(directory)) ? Files.readString(path(directory), ISO_8859_1) : "";
        return text.matches("\\d{1,18}") ? Long.parseLong(text) : 0;
    }

    private static Path path(StoreDirectory directory) {
        return directory.path().resolve("forgotten");
    }
}
