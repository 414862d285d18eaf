/** Folds a long range of the log at once, and copies only the last value of each key. */
@NullMarked
package dev.foldlog.internal.projector.range;

import org.jspecify.annotations.NullMarked;
