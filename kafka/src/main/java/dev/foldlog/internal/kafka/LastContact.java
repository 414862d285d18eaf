package dev.foldlog.internal.kafka;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.ByteSource;
import dev.foldlog.internal.log.disk.StoreDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/**
 * The file {@code contact}: how far this host and its topic had come when the host last heard from the brokers. It is
 * only used to report status, and may be deleted.
 *
 * @param reached the offset up to which this host had read
 * @param end the offset after the topic's last message
 */
record LastContact(long reached, long end, long timeMillis) {
    private static final int BYTES = 3 * Long.BYTES;

    static Optional<LastContact> read(StoreDirectory directory) {
        try {
            ByteSource in = new ByteSource(Files.readAllBytes(file(directory)));
            return Optional.of(new LastContact(in.readLong(), in.readLong(), in.readLong()));
        } catch (IOException | IndexOutOfBoundsException none) {
            return Optional.empty();
        }
    }

    void write(StoreDirectory directory) {
        ByteSink out = new ByteSink(BYTES).putLong(reached).putLong(end).putLong(timeMillis);
        try {
            directory.createIfMissing(file(directory));
            Files.write(file(directory), out.finish(), StandardOpenOption.WRITE);
        } catch (IOException expected) {
            // Status then shows an earlier contact, which is no reason to stop a host.
        }
    }

    static Path file(StoreDirectory directory) {
        return directory.path().resolve("contact");
    }
}
