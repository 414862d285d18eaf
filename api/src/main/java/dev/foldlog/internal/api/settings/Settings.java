package dev.foldlog.internal.api.settings;

import dev.foldlog.internal.compactor.merge.Sharing;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.projector.adopt.AdoptOptions;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a store is opened.
 *
 * @param publishes whether the handle keeps the canonical file current
 * @param declarations to store about the others who write the file
 * @param kafka where to put the store if it is not there yet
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

    /** Returns these settings for the local log alone. */
    public Settings local() {
        return new Settings(log, adopt, origin, publishes, declarations, null, true);
    }
}
