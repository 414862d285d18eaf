/** Turns the text of a file, or of one value in it, into the events that make collections of it. */
@NullMarked
package dev.foldlog.internal.projector.adopt;

import org.jspecify.annotations.NullMarked;
