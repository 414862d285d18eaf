/** The background work of a writer: checkpoints, and when to publish. */
@NullMarked
package dev.foldlog.internal.compactor.compact;

import org.jspecify.annotations.NullMarked;
