package dev.foldlog.internal.kafka;

import static java.nio.file.StandardOpenOption.APPEND;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.log.disk.Mappings;
import dev.foldlog.internal.log.disk.StoreDirectory;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The file {@code verdicts}: what became of recent messages on this host, whichever of its processes applied them. It is
 * never synced, since the topic gives the same verdicts again.
 *
 * <pre>
 * slot = offset-plus-one:i64 fingerprint:i64 seq:i64 unused:i64
 * </pre>
 */
final class Verdicts {
    static final long REJECTED = -1;

    private static final int SLOTS = 16 << 10;
    private static final int SLOT_BYTES = 4 * Long.BYTES;

    /**
     * What became of one message.
     *
     * @param seq the head after it, or {@link #REJECTED}
     */
    record Verdict(long fingerprint, long seq) {}

    private final MappedByteBuffer slots;

    Verdicts(StoreDirectory directory) {
        Path file = file(directory);
        try {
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
        } catch (IOException e) {
            throw new StoreIoException("write to " + file, e);
        }
    }

    static Path file(StoreDirectory directory) {
        return directory.path().resolve("verdicts");
    }

    /** Like {@link #get}, for a reader that may not write in the store. */
    static @Nullable Verdict peek(StoreDirectory directory, long offset) {
        try (FileChannel channel = FileChannel.open(file(directory))) {
            ByteBuffer slot = ByteBuffer.allocate(SLOT_BYTES);
            channel.read(slot, index(offset));
            return read(slot, 0, offset);
        } catch (IOException none) {
            return null;
        }
    }

    /** The caller holds the append lock. Readers do not, so the slot is marked empty while it changes. */
    void put(long offset, Verdict verdict) {
        if (!verdict.equals(get(offset))) {
            int slot = index(offset);
            slots.putLong(slot, 0);
            VarHandle.storeStoreFence();
            slots.putLong(slot + Long.BYTES, verdict.fingerprint).putLong(slot + 2 * Long.BYTES, verdict.seq);
            VarHandle.storeStoreFence();
            slots.putLong(slot, offset + 1);
        }
    }

    @Nullable
    Verdict get(long offset) {
        return read(slots, index(offset), offset);
    }

    private static @Nullable Verdict read(ByteBuffer slots, int slot, long offset) {
        long before = slots.getLong(slot);
        VarHandle.loadLoadFence();
        Verdict verdict = new Verdict(slots.getLong(slot + Long.BYTES), slots.getLong(slot + 2 * Long.BYTES));
        VarHandle.loadLoadFence();
        return before == offset + 1 && slots.getLong(slot) == before ? verdict : null;
    }

    private static int index(long offset) {
        return Math.floorMod(offset, SLOTS) * SLOT_BYTES;
    }
}
