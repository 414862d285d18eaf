package dev.foldlog.internal.kafka;

import dev.foldlog.error.DamagedException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.api.cluster.Cluster;
import dev.foldlog.internal.api.settings.Settings;
import dev.foldlog.internal.api.settings.TopicAddress;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.compactor.repair.Repair;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.disk.ScratchDirectory;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.segment.ChronicleRuntime;
import dev.foldlog.internal.projector.state.Projector;
import dev.foldlog.internal.writer.commit.Appender;
import dev.foldlog.internal.writer.commit.CommitGate;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Kafka as a {@link Cluster}. */
public final class KafkaCluster implements Cluster {
    /** Work with a topic that may also touch files. */
    private interface TopicWork<T> {
        T run(TopicClient topic) throws IOException;
    }

    @Override
    public Host open(LogReader log, Projector projector, Appender local, CommitGate gate) {
        return new Proposer(log, projector, local, gate);
    }

    @Override
    public void attach(StoreDirectory directory, TopicAddress address, Settings settings, boolean force) {
        ChronicleRuntime.requireJvmFlags();
        with(directory, address, settings, topic -> {
            new Arrival(directory, address, topic, settings).run(force);
            return true;
        });
    }

    @Override
    public void leave(StoreDirectory directory, Settings settings, boolean force) {
        try {
            Membership membership = Membership.read(directory);
            if (membership != null && !membership.isMoving()) {
                Departure departure = new Departure(directory, membership, settings);
                if (!force) {
                    departure.requireMayLeave();
                }
            }
        } catch (DamagedException e) {
            if (!force) {
                throw new DamagedException(e.getMessage()
                        + "; if the topic is lost too, run `foldlog init --leave-kafka --force`, and then repair");
            }
        }
        try {
            Files.deleteIfExists(directory.cluster());
            settings.log().disk().syncDirectory(directory.path());
        } catch (IOException e) {
            throw new StoreIoException("delete " + directory.cluster(), e);
        }
    }

    @Override
    public Optional<String> lostTail(StoreDirectory directory, Settings settings) {
        Membership membership = Membership.settled(directory);
        return with(directory, membership.address(), settings, topic -> {
            try (StoreReader reader = StoreReader.open(directory.file(), settings.local())) {
                new TopicStatus(reader.log(), membership).check(topic);
                return Optional.empty();
            } catch (DiscontinuityException e) {
                if (e.reason != DiscontinuityException.Reason.LOST_TAIL) {
                    throw e;
                }
                return Optional.of(e.what);
            }
        });
    }

    @Override
    public List<String> rejoin(StoreDirectory directory, Settings settings) {
        Membership old = Membership.settled(directory);
        return with(directory, old.address(), settings, topic -> {
            try (ScratchDirectory scratch = ScratchDirectory.create()) {
                Seed.Fetched seed;
                try {
                    topic.endIfStill(old.topicId());
                    seed = Seed.fetch(topic, scratch.resolve("seed"));
                } catch (DiscontinuityException e) {
                    throw new DamagedException(e.what
                            + ", and this host's copy is damaged; mend it by itself with `foldlog init --leave-kafka --force` "
                            + "and `foldlog repair`, or join another host's new topic from an empty place");
                }
                Membership membership = seed.membership(old.address(), old.topicId(), old.mostMessageBytes());
                try (Rejoin rejoin = new Rejoin(directory, membership, scratch.resolve("seed"), settings)) {
                    List<String> steps = new ArrayList<>();
                    String unread = "";
                    try {
                        steps.addAll(rejoin.bringBack());
                    } catch (DamagedException e) {
                        if (Repair.plan(directory, settings.log()).isEmpty()) {
                            throw e;
                        }
                        unread =
                                "; it is too damaged to compare, so if the topic has lost writes too, repair that copy by itself and look for them there";
                    }
                    steps.add(rejoin.swap() + unread);
                    return steps;
                }
            }
        });
    }

    @Override
    public Optional<Cluster.HostStatus> status(LogReader log) {
        return Optional.ofNullable(Membership.read(log.directory()))
                .map(membership -> new TopicStatus(log, membership).ask());
    }

    /**
     * Runs work with a topic. Kafka's clients fail on an interrupted thread, so an interrupt is cleared first and
     * restored afterwards.
     */
    private static <T> T with(StoreDirectory directory, TopicAddress address, Settings settings, TopicWork<T> work) {
        boolean interrupted = Thread.interrupted();
        try (TopicClient topic =
                new TopicClient(address, directory.file(), settings.log().timeout())) {
            return topic.explaining(() -> {
                try {
                    return work.run(topic);
                } catch (IOException e) {
                    throw new StoreIoException("put " + directory.file() + " on the topic " + address.topic(), e);
                }
            });
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
