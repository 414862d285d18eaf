/** Writes state as text, in the spelling that the file had. */
@NullMarked
package dev.foldlog.internal.projector.render;

import org.jspecify.annotations.NullMarked;
