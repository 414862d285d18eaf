package dev.foldlog.internal.api.settings;

import dev.foldlog.internal.compactor.merge.Sharing;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.projector.adopt.AdoptOptions;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The options with which a store is opened, in the form that the internals use.
 *
 * @param publishes whether the handle keeps the store's file up to date
 * @param declarations what to record in the store about other programs that write the file; false withdraws a
 *     declaration
 * @param kafka the topic to move the store onto or to join, if the store is not on it yet
 * @param localReads whether reads of a store on Kafka skip catching up
 */
public record Settings(
        LogOptions log,
        AdoptOptions adopt,
        Origin origin,
        boolean publishes,
        Map<Sharing, Boolean> declarations,
        @Nullable TopicAddress kafka,
        boolean localReads) {
    public Settings(LogOptions log, AdoptOptions adopt, Origin origin, boolean publishes) {
        this(log, adopt, origin, publishes, Map.of(), null, false);
    }

    /** Returns these settings changed so that only this host's log is used, and Kafka is not contacted. */
    public Settings local() {
        return new Settings(log, adopt, origin, publishes, declarations, null, true);
    }
}
