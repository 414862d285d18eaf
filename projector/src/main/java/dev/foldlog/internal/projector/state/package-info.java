/** The fold: state at any seq, as checkpoints under an in-memory overlay of the log's tail. */
@NullMarked
package dev.foldlog.internal.projector.state;

import org.jspecify.annotations.NullMarked;
