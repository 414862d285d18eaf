/** Keeping the canonical file current, by atomic rename. */
@NullMarked
package dev.foldlog.internal.publish;

import org.jspecify.annotations.NullMarked;
