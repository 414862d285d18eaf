package dev.foldlog.internal.kafka;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.adopt.Adoption;
import dev.foldlog.internal.audit.Backup;
import dev.foldlog.internal.audit.Restore;
import dev.foldlog.internal.cluster.Cluster;
import dev.foldlog.internal.disk.Disk;
import dev.foldlog.internal.disk.StoreDirectory;
import dev.foldlog.internal.lock.Patience;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.LogWriter;
import dev.foldlog.internal.segment.ChronicleRuntime;
import dev.foldlog.internal.state.Projector;
import dev.foldlog.internal.store.OpenStore;
import dev.foldlog.internal.store.Settings;
import dev.foldlog.internal.store.StoreReader;
import dev.foldlog.internal.transaction.Tip;
import dev.foldlog.internal.write.Appender;
import dev.foldlog.internal.write.CommitGate;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.apache.kafka.clients.producer.KafkaProducer;

/** Moves stores onto topics, and joins hosts to them. */
public final class KafkaCluster implements Cluster {
    @Override
    public Appender open(LogReader log, Projector projector, Appender local, CommitGate gate) {
        return new Proposer(log, projector, local, gate);
    }

    @Override
    public void attach(StoreDirectory directory, Address address, Settings settings) {
        ChronicleRuntime.requireJvmFlags();
        boolean interrupted = Thread.interrupted();
        Membership present = directory.isOnCluster() ? Membership.read(directory) : null;
        try (Topic topic = new Topic(address, settings.log().timeout())) {
            int mostBytes = topic.prepare();
            if (present != null && present.firstOffset() > 0) {
                if (!present.topicId().equals(topic.id())) {
                    throw new InvalidInputException(directory.file() + " is on another topic, "
                            + present.address().topic()
                            + "; to move it, restore a backup of it, and put that on the new one");
                }
                new Membership(address, present.topicId(), present.firstOffset(), mostBytes)
                        .write(directory, settings.log().disk());
                return;
            }
            Files.deleteIfExists(directory.cluster());
            // Whatever can be refused is refused before the topic is claimed.
            if (topic.end() == 0 && !directory.exists() && Files.exists(directory.file())) {
                Adoption.preview(directory.file(), settings.adopt());
            }
            try (KafkaProducer<byte[], byte[]> producer = topic.producer();
                    Scratch scratch = new Scratch()) {
                Seed seed = new Seed(topic);
                long firstOffset = seed.claim(producer)
                        ? seed.send(
                                producer,
                                scratch.backup,
                                freeze(
                                        directory,
                                        new Membership(address, topic.id(), 0, mostBytes),
                                        settings,
                                        scratch.backup),
                                Math.min(512 << 10, mostBytes / 2))
                        : join(directory, topic, settings, scratch.backup);
                new Membership(address, topic.id(), firstOffset, mostBytes)
                        .write(directory, settings.log().disk());
            }
        } catch (IOException e) {
            throw new StoreIoException("put " + directory.file() + " on the topic " + address.topic(), e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public Path fetchAgain(StoreDirectory directory, Settings settings) {
        Membership membership = Membership.read(directory);
        try (Topic topic = new Topic(membership.address(), settings.log().timeout());
                Scratch scratch = new Scratch()) {
            fetch(topic, scratch.backup);
            Path aside = restore(scratch.backup, directory, settings).orElseThrow();
            membership.write(directory, settings.log().disk());
            return aside;
        } catch (IOException e) {
            throw new StoreIoException("fetch " + directory.file(), e);
        }
    }

    /** Stops local writes for good, and backs up what they came to. */
    private static Tip freeze(StoreDirectory directory, Membership moving, Settings settings, Path backup) {
        try (OpenStore store = OpenStore.open(directory.file(), settings.local())) {
            store.compactor().publish();
            stopLocalWrites(directory, moving, settings);
            store.compactor().archive();
            return Backup.write(store.reader().log(), backup, true);
        }
    }

    private static long join(StoreDirectory directory, Topic topic, Settings settings, Path backup) throws IOException {
        Seed.Fetched seed = fetch(topic, backup);
        if (!directory.exists()) {
            restore(backup, directory, settings)
                    .ifPresent(aside -> settings.log()
                            .warnings()
                            .accept("the topic holds a store already, so the file that was here is now in " + aside));
            return seed.nextOffset();
        }
        stopLocalWrites(directory, new Membership(new Address("", topic.partition.topic(), null), "", 0, 0), settings);
        try (StoreReader reader = StoreReader.open(directory.file(), settings.local())) {
            Tip head = reader.history().tipAt(reader.head());
            long seedSeq = seed.anchor().seq();
            boolean sameStart = seedSeq <= head.seq()
                    && (seedSeq < reader.log().baseSeq()
                            || reader.history()
                                    .tipAt(seedSeq)
                                    .anchor()
                                    .equals(seed.anchor().text()));
            if (!sameStart || (head.seq() > seedSeq && head.topicOffset() == 0)) {
                Files.delete(directory.cluster());
                throw new ConflictException(directory.file() + " has history that the topic " + topic.partition.topic()
                        + " does not; join from an empty place, or from an unchanged backup");
            }
        }
        return seed.nextOffset();
    }

    private static void stopLocalWrites(StoreDirectory directory, Membership moving, Settings settings) {
        moving.write(directory, settings.log().disk());
        for (Patience patience = new Patience(Duration.ofNanos(2 * LogWriter.LOOK_NANOS)); patience.pause(); ) {
            Thread.onSpinWait();
        }
        try (LogWriter turn = new LogWriter(directory, settings.log(), () -> 0)) {
            turn.awaitDurable(turn.append(frame -> {}));
        }
    }

    private static Seed.Fetched fetch(Topic topic, Path backup) throws IOException {
        try (OutputStream out = Files.newOutputStream(backup)) {
            return Seed.fetch(topic, out);
        }
    }

    private static Optional<Path> restore(Path backup, StoreDirectory directory, Settings settings) {
        try (StoreReader source = StoreReader.open(backup, settings.local())) {
            return Restore.run(source.log(), directory, true);
        }
    }

    /** A private place for a backup on its way. */
    private static final class Scratch implements Closeable {
        final Path backup;
        private final Path directory;

        Scratch() throws IOException {
            directory = Files.createTempDirectory("foldlog-");
            backup = directory.resolve("seed");
        }

        @Override
        public void close() throws IOException {
            Disk.deleteTree(directory);
        }
    }
}
