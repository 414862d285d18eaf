/** Records as state holds them, their positions, and the ordered layers that they are kept in. */
@NullMarked
package dev.foldlog.internal.projector.entry;

import org.jspecify.annotations.NullMarked;
