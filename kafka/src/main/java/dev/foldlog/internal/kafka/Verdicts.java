package dev.foldlog.internal.kafka;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.log.disk.Mappings;
import dev.foldlog.internal.log.disk.StoreDirectory;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The file {@code verdicts}: whether each recent message was accepted or rejected. All processes of a host share it,
 * because a message may be applied by another process than the one that sent it. It is never synced, since applying the
 * topic again gives the same verdicts.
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
     * @param seq the log's seq after the message, or {@link #REJECTED}
     */
    record MessageVerdict(long fingerprint, long seq) {}

    private final MappedByteBuffer slots;

    Verdicts(StoreDirectory directory) {
        Path file = file(directory);
        try {
            directory.createIfMissing(file);
            slots = Mappings.mapShared(file, SLOTS * SLOT_BYTES);
        } catch (IOException e) {
            throw new StoreIoException("write to " + file, e);
        }
    }

    static Path file(StoreDirectory directory) {
        return directory.path().resolve("verdicts");
    }

    /** Like {@link #get}, for a reader that may not write in the store. */
    static @Nullable MessageVerdict peek(StoreDirectory directory, long offset) {
        try (FileChannel channel = FileChannel.open(file(directory))) {
            ByteBuffer slot = ByteBuffer.allocate(SLOT_BYTES);
            channel.read(slot, index(offset));
            return read(slot, 0, offset);
        } catch (IOException none) {
            return null;
        }
    }

    /**
     * Notes a verdict. The caller holds the append lock. Readers take no lock, so the slot is marked empty while it
     * changes.
     */
    void put(long offset, MessageVerdict verdict) {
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
    MessageVerdict get(long offset) {
        return read(slots, index(offset), offset);
    }

    private static @Nullable MessageVerdict read(ByteBuffer slots, int slot, long offset) {
        long before = slots.getLong(slot);
        VarHandle.loadLoadFence();
        MessageVerdict verdict =
                new MessageVerdict(slots.getLong(slot + Long.BYTES), slots.getLong(slot + 2 * Long.BYTES));
        VarHandle.loadLoadFence();
        return before == offset + 1 && slots.getLong(slot) == before ? verdict : null;
    }

    private static int index(long offset) {
        return Math.floorMod(offset, SLOTS) * SLOT_BYTES;
    }
}
