package dev.foldlog.bench.engine;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** The fastest that one durable writer can be: a write into blocks that are already on disk, and an fdatasync. */
final class BareFileEngine implements Engine {
    private static final int FILE_BYTES = 32 << 20;

    private final FileChannel channel;
    private long written;

    BareFileEngine(Path directory) throws IOException {
        channel = FileChannel.open(directory.resolve("bare"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        while (channel.position() < FILE_BYTES) {
            channel.write(ByteBuffer.allocate(4096));
        }
        channel.position(0).force(true);
    }

    @Override
    public Session session() {
        return (key, value) -> {
            if (channel.position() + value.length > FILE_BYTES) {
                channel.position(0);
            }
            written += channel.write(ByteBuffer.wrap(value)) == value.length ? 1 : 0;
            channel.force(false);
        };
    }

    @Override
    public long count() {
        return written;
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
