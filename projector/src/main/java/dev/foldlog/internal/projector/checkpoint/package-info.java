/** Indexed, memory-mapped files that spare readers most of the log. They are derived, and safe to delete. */
@NullMarked
package dev.foldlog.internal.projector.checkpoint;

import org.jspecify.annotations.NullMarked;
