/** What changed in the document between two states. */
@NullMarked
package dev.foldlog.internal.projector.diff;

import org.jspecify.annotations.NullMarked;
