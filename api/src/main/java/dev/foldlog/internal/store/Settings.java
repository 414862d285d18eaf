package dev.foldlog.internal.store;

import dev.foldlog.internal.cluster.Cluster;
import dev.foldlog.internal.document.AdoptOptions;
import dev.foldlog.internal.log.LogOptions;
import dev.foldlog.internal.transaction.Origin;
import org.jspecify.annotations.Nullable;

/**
 * How a store is opened.
 *
 * @param publishes whether the handle keeps the canonical file current
 * @param othersLock a declaration to store: whether every other writer takes {@code FILE.lock}
 * @param kafka where to put the store if it is not there yet
 * @param localReads whether reads of a store on Kafka skip catching up
 */
public record Settings(
        LogOptions log,
        AdoptOptions adopt,
        Origin origin,
        boolean publishes,
        @Nullable Boolean othersLock,
        Cluster.@Nullable Address kafka,
        boolean localReads) {
    public Settings(LogOptions log, AdoptOptions adopt, Origin origin, boolean publishes) {
        this(log, adopt, origin, publishes, null, null, false);
    }

    /** Returns these settings for the local log alone. */
    public Settings local() {
        return new Settings(log, adopt, origin, publishes, othersLock, null, true);
    }
}
