package dev.foldlog.internal.api.settings;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The Kafka topic that orders a store's transactions.
 *
 * @param config a properties file for Kafka's clients; only its path is stored
 */
public record TopicAddress(
        String bootstrap, String topic, @Nullable Path config) {}
