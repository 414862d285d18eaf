/** The log as a story: who changed what, and when. */
@NullMarked
package dev.foldlog.internal.projector.history;

import org.jspecify.annotations.NullMarked;
