package dev.foldlog.internal.store;

import dev.foldlog.internal.document.AdoptOptions;
import dev.foldlog.internal.log.LogOptions;
import dev.foldlog.internal.transaction.Origin;

/**
 * How a store is opened.
 *
 * @param publishes whether the handle keeps the canonical file current
 */
public record Settings(LogOptions log, AdoptOptions adopt, Origin origin, boolean publishes) {}
