package dev.foldlog.internal.cluster;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.disk.StoreDirectory;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.state.Projector;
import dev.foldlog.internal.store.Settings;
import dev.foldlog.internal.write.Appender;
import dev.foldlog.internal.write.CommitGate;
import java.nio.file.Path;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** What the module {@code foldlog-kafka} provides. */
public interface Cluster {
    /**
     * Where a store's transactions are ordered.
     *
     * @param config a properties file for Kafka's clients; only its path is stored
     */
    record Address(String bootstrap, String topic, @Nullable Path config) {}

    static Cluster load() {
        return ServiceLoader.load(Cluster.class, Cluster.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(
                        "a store on Kafka needs the module dev.foldlog:foldlog-kafka on the class path"));
    }

    /** Moves a store onto an empty topic, or joins the one that a topic holds. It is no error if that has been done. */
    void attach(StoreDirectory directory, Address address, Settings settings);

    /** Sets the local copy aside, fetches it again, and returns where the old one is. */
    Path fetchAgain(StoreDirectory directory, Settings settings);

    /** Starts applying the topic to the local log. {@code local} syncs that log, and is closed with the result. */
    Appender open(LogReader log, Projector projector, Appender local, CommitGate gate);
}
