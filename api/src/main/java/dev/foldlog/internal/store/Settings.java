package dev.foldlog.internal.store;

import dev.foldlog.internal.document.AdoptOptions;
import dev.foldlog.internal.log.LogOptions;
import dev.foldlog.internal.transaction.Origin;
import org.jspecify.annotations.Nullable;

/**
 * How a store is opened.
 *
 * @param publishes whether the handle keeps the canonical file current
 * @param othersLock a declaration to store: whether every other writer takes {@code FILE.lock}
 */
public record Settings(
        LogOptions log,
        AdoptOptions adopt,
        Origin origin,
        boolean publishes,
        @Nullable Boolean othersLock) {}
