/** The upkeep that every writer does: when it checkpoints, archives and publishes. */
@NullMarked
package dev.foldlog.internal.compactor.compact;

import org.jspecify.annotations.NullMarked;
