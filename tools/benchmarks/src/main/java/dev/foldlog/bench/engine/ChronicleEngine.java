package dev.foldlog.bench.engine;

import java.nio.file.Path;
import net.openhft.chronicle.bytes.SyncMode;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;

/** A bare Chronicle queue with {@code SyncMode.SYNC}. It keeps no state and no checksum. */
final class ChronicleEngine implements Engine {
    private final ChronicleQueue queue;

    ChronicleEngine(Path directory) {
        System.setProperty("chronicle.announcer.disable", "true");
        queue = SingleChronicleQueueBuilder.binary(directory)
                .syncMode(SyncMode.SYNC)
                .build();
    }

    @Override
    public Session session() {
        ExcerptAppender appender = queue.createAppender();
        appender.singleThreadedCheckDisabled(true);
        return (key, value) -> {
            appender.writeBytes(bytes -> bytes.writeUtf8(key).write(value));
            appender.sync();
        };
    }

    @Override
    public long count() {
        long count = 0;
        try (ExcerptTailer tailer = queue.createTailer()) {
            while (tailer.readBytes(bytes -> {})) {
                count++;
            }
        }
        return count;
    }

    @Override
    public void close() {
        queue.close();
    }
}
