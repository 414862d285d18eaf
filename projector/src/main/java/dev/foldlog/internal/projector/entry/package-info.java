/** Records as state holds them, and the ordered runs that they are kept in. */
@NullMarked
package dev.foldlog.internal.projector.entry;

import org.jspecify.annotations.NullMarked;
