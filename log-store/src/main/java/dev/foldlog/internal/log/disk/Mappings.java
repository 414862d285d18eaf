package dev.foldlog.internal.log.disk;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.MappedByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Maps files into memory, even on a thread that is interrupted. */
public final class Mappings {
    private Mappings() {}

    /**
     * Maps a file that processes share as memory, and first fills it with zeros if it is too short. The zeros are
     * really written, because in a sparse file a write to the map could meet a full disk and crash. They are appended,
     * so they cannot overwrite what another process has just stored, such as a lock.
     */
    public static MappedByteBuffer mapShared(Path file, int bytes) throws IOException {
        if (Files.size(file) < bytes) {
            Files.write(file, new byte[bytes], StandardOpenOption.APPEND);
        }
        return map(file, true, 0, bytes);
    }

    /** Maps a region. An interrupt would close the channel, so it is put off until the mapping is made. */
    public static MappedByteBuffer map(Path file, boolean writable, long offset, long length) throws IOException {
        boolean interrupted = false;
        try {
            while (true) {
                interrupted |= Thread.interrupted();
                try (FileChannel channel =
                        writable ? FileChannel.open(file, READ, WRITE) : FileChannel.open(file, READ)) {
                    MappedByteBuffer mapping = channel.map(
                            writable ? FileChannel.MapMode.READ_WRITE : FileChannel.MapMode.READ_ONLY, offset, length);
                    mapping.order(LITTLE_ENDIAN);
                    return mapping;
                } catch (ClosedByInterruptException e) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
