package dev.foldlog.internal.kafka;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.api.settings.Settings;
import dev.foldlog.internal.api.settings.TopicAddress;
import dev.foldlog.internal.api.store.OpenStore;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.base.advice.Advice;
import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.compactor.adopt.Adoption;
import dev.foldlog.internal.compactor.audit.Anchor;
import dev.foldlog.internal.compactor.backup.Backup;
import dev.foldlog.internal.compactor.publish.Witnesses;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.LogWriter;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.ScratchDirectory;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.transaction.Tip;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.jspecify.annotations.Nullable;

/**
 * Puts a host on a topic. If the topic is empty, the host's store is sent to it as the {@link Seed}. Otherwise the host
 * joins the store that the topic holds.
 */
final class Arrival {
    private final StoreDirectory directory;
    private final TopicAddress address;
    private final TopicClient topic;
    private final Settings settings;
    private final Disk disk;

    /** Takes the host off its old topic. Null if there is no old topic. */
    private @Nullable Departure departure;

    /** The host's membership before this move. Null if the store is local so far. */
    private final @Nullable Membership present;

    Arrival(StoreDirectory directory, TopicAddress address, TopicClient topic, Settings settings) {
        this.directory = directory;
        this.address = address;
        this.topic = topic;
        this.settings = settings;
        this.disk = settings.log().disk();
        this.present = Membership.read(directory);
    }

    void run(boolean force) throws IOException {
        TopicDescription found = topic.find();
        if (present != null
                && found != null
                && present.topicId().equals(found.topicId().toString())
                && !present.isMoving()) {
            Membership renewed = present.at(address, TopicRules.check(topic));
            if (!renewed.equals(present)) {
                renewed.write(directory, disk);
            }
            return;
        }
        // Every check that can refuse the move comes before a topic is created or claimed.
        boolean seeds = found == null || topic.end() == 0;
        if (present != null && !present.isMoving()) {
            departure = new Departure(directory, present, settings);
            if (!force) {
                departure.requireMayMove(address, seeds);
            }
        } else if (present != null && !present.topicId().isEmpty() && seeds && !force) {
            throw new InvalidInputException(directory.file() + " was joining the topic "
                    + present.address().topic()
                    + "; name that one again, or " + Advice.FORCE_MOVE + " to start another from this copy");
        } else if (seeds && !directory.exists() && Files.exists(directory.file())) {
            Adoption.preview(directory.file(), settings.adopt());
        }
        if (found == null) {
            TopicRules.create(topic);
        }
        int mostBytes = TopicRules.check(topic);
        // The old topic is closed before the new one is claimed. If closing fails, the new topic is still empty, and
        // the move can be run again.
        if (seeds && departure != null) {
            departure.close(address);
        }
        try (KafkaProducer<byte[], byte[]> producer = topic.producer();
                ScratchDirectory scratch = ScratchDirectory.create()) {
            Path backup = scratch.resolve("seed");
            Seed seed = new Seed(topic);
            if (seed.claim(producer)) {
                Tip tip = freeze(backup);
                long firstOffset = seed.send(producer, backup, tip, Math.min(512 << 10, mostBytes / 2));
                new Membership(address, topic.id(), firstOffset, tip.seq(), mostBytes).write(directory, disk);
                if (departure != null) {
                    warn("the topic " + topic.name()
                            + " starts from this host's copy; run `foldlog init` with this topic on every other host");
                }
            } else {
                String topicId = topic.id();
                Seed.Fetched fetched = Seed.fetch(topic, backup);
                join(fetched.membership(address, topicId, mostBytes), fetched.anchor(), backup);
            }
        }
    }

    /** Stops all local writes to this copy for good, backs it up, and returns the tip of the backup. */
    private Tip freeze(Path backup) throws IOException {
        if (present != null) {
            stopWrites("");
            try (StoreReader reader = StoreReader.open(directory.file(), settings.local())) {
                return Backup.write(reader.log(), backup, true);
            }
        }
        try (OpenStore store = OpenStore.open(directory.file(), settings.local())) {
            store.compactor().publish();
            stopWrites("");
            store.compactor().archive();
            return Backup.write(store.reader().log(), backup, true);
        }
    }

    private void join(Membership membership, Anchor seed, Path backup) throws IOException {
        if (!directory.exists()) {
            Rejoin.install(backup, directory, membership, settings)
                    .ifPresent(aside ->
                            warn("the topic holds a store already, so the file that was here is now in " + aside));
            return;
        }
        try {
            if (departure == null) {
                stopWrites(membership.topicId());
            }
            joinWithCopy(membership, seed, backup);
        } catch (RuntimeException e) {
            if (present == null) {
                Files.deleteIfExists(directory.cluster());
            }
            throw e;
        }
    }

    private void joinWithCopy(Membership membership, Anchor seed, Path backup) throws IOException {
        boolean wasHost;
        try (StoreReader reader = StoreReader.open(directory.file(), settings.local())) {
            Tip tip = reader.history().tipAt(reader.head());
            wasHost = departure != null || tip.topicOffset() > 0;
            if (departure == null && continues(reader.log(), tip, membership, seed)) {
                membership.write(directory, disk);
                return;
            }
        }
        try (Rejoin rejoin = new Rejoin(directory, membership, backup, settings)) {
            if (rejoin.findsOwnHistory() && !wasHost) {
                throw new ConflictException(directory.file() + " has history that the topic " + topic.name()
                        + " does not; join from an empty place, or from an unchanged backup");
            }
            if (departure != null) {
                departure.close(address);
            }
            rejoin.bringBack().forEach(this::warn);
            warn(rejoin.swap());
        }
    }

    /** Returns whether the topic goes on from where the copy ends, so that nothing need be fetched again. */
    private boolean continues(LogReader log, Tip tip, Membership membership, Anchor seed) {
        try {
            new Continuity(topic, membership, log).require(tip);
            return Continuity.descendsFrom(seed, log, tip.seq());
        } catch (DiscontinuityException e) {
            return false;
        }
    }

    private void stopWrites(String joinedTopicId) throws IOException {
        Membership.moving(address, joinedTopicId).write(directory, disk);
        // After this wait, each writer's next turn starts by checking for the membership file that was just written.
        // The barrier then waits for any turn that began before.
        Patience.waitOut(Duration.ofNanos(2 * LogWriter.LOOK_NANOS));
        try (LogWriter writer = Witnesses.openLog(directory, settings.log()).openWriter()) {
            writer.awaitDurable(writer.barrier());
        }
        // These files hold offsets of an earlier topic.
        Files.deleteIfExists(Verdicts.file(directory));
        Files.deleteIfExists(LastContact.file(directory));
    }

    private void warn(String message) {
        settings.log().warnings().accept(message);
    }
}
