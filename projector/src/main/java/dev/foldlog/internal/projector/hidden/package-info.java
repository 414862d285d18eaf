/** The collections in which foldlog keeps its own bookkeeping. */
@NullMarked
package dev.foldlog.internal.projector.hidden;

import org.jspecify.annotations.NullMarked;
