/** Keeping the canonical file current, by atomic rename. */
@NullMarked
package dev.foldlog.internal.compactor.publish;

import org.jspecify.annotations.NullMarked;
