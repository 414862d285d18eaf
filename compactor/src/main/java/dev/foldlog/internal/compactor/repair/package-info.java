/** Mending a damaged log from what is left of it, its checkpoints and its file. */
@NullMarked
package dev.foldlog.internal.compactor.repair;

import org.jspecify.annotations.NullMarked;
