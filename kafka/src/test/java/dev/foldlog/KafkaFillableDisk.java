package dev.foldlog;

import dev.foldlog.internal.log.disk.Disk;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;

/** A host's disk, which a test can make full. */
final class KafkaFillableDisk extends Disk {
    volatile boolean full;

    /** Returns options whose segments are so small that the log soon needs more room. */
    StoreOptions under(StoreOptions options) {
        return options.disk(this).segmentBytes(Stores.TINY_SEGMENT_BYTES);
    }

    @Override
    public void write(Path file, RandomAccessFile descriptor, byte[] bytes, int from, int length) throws IOException {
        if (full) {
            throw new IOException("No space left on device");
        }
        super.write(file, descriptor, bytes, from, length);
    }
}
