package dev.foldlog.internal.api.cluster;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.api.settings.Settings;
import dev.foldlog.internal.api.settings.TopicAddress;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.projector.state.Projector;
import dev.foldlog.internal.writer.commit.Appender;
import dev.foldlog.internal.writer.commit.CommitGate;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

/** What the module {@code foldlog-kafka} provides. */
public interface Cluster {

    /** What the public {@code Status.Topic} tells, which describes the components. */
    record HostStatus(
            String topic, String bootstrap, long lag, Optional<Instant> lastContact, Optional<String> problem) {}

    static Cluster load() {
        return ServiceLoader.load(Cluster.class, Cluster.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(
                        "a store on Kafka needs the module dev.foldlog:foldlog-kafka on the class path"));
    }

    /** A handle's way to its topic. */
    interface Host extends Appender {
        /** Throws if the topic will never give this host anything again. */
        void requireLive();

        HostStatus status();
    }

    /**
     * Moves a store onto an empty topic, or joins the one that a topic holds. It is no error if that has been done.
     *
     * @param force whether to leave a topic that other hosts may still be using, and to close it
     */
    void attach(StoreDirectory directory, TopicAddress address, Settings settings, boolean force);

    /** Makes this host's copy a local store. With {@code force}, it does so even if it cannot catch up first. */
    void leave(StoreDirectory directory, Settings settings, boolean force);

    /**
     * Says what only this host has, if the topic has lost messages that {@link #rejoin} can bring back. It writes
     * nothing.
     */
    Optional<String> lostTail(StoreDirectory directory, Settings settings);

    /** Brings back what only this host has, sets its copy aside, and fetches it again. Returns what was done. */
    List<String> rejoin(StoreDirectory directory, Settings settings);

    /** Asks the brokers briefly, for a handle that has no {@link Host}. */
    Optional<HostStatus> status(LogReader log);

    /** Starts applying the topic to the local log. {@code local} syncs that log, and is closed with the result. */
    Host open(LogReader log, Projector projector, Appender local, CommitGate gate);
}
