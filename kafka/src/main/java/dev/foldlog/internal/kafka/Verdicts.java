package dev.foldlog.internal.kafka;

import static java.nio.file.StandardOpenOption.APPEND;

import dev.foldlog.internal.disk.Mappings;
import dev.foldlog.internal.disk.StoreDirectory;
import java.io.IOException;
import java.nio.MappedByteBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The file {@code verdicts}: what became of recent messages, for a writer whose message another process on its host applied.
 * It is written under the append lock, and never synced, since the topic gives the same verdicts again.
 */
final class Verdicts {
    static final long REJECTED = -1;
    static final long UNKNOWN = -2;

    private static final int SLOTS = 16 << 10;
    private static final int SLOT_BYTES = 2 * Long.BYTES;

    private final MappedByteBuffer slots;

    Verdicts(StoreDirectory directory) throws IOException {
        Path file = directory.path().resolve("verdicts");
        try {
            directory.access().createFile(file);
        } catch (FileAlreadyExistsException expected) {
            // Whoever came first made it.
        }
        // Real zeros, so that a store to the map cannot meet a full disk.
        if (Files.size(file) < SLOTS * SLOT_BYTES) {
            Files.write(file, new byte[SLOTS * SLOT_BYTES], APPEND);
        }
        slots = Mappings.map(file, true, 0, SLOTS * SLOT_BYTES);
    }

    /** Notes the head after a message, or {@link #REJECTED}. */
    void put(long offset, long verdict) {
        slots.putLong(index(offset), offset + 1).putLong(index(offset) + Long.BYTES, verdict);
    }

    long get(long offset) {
        return slots.getLong(index(offset)) == offset + 1 ? slots.getLong(index(offset) + Long.BYTES) : UNKNOWN;
    }

    private static int index(long offset) {
        return (int) (offset % SLOTS) * SLOT_BYTES;
    }
}
