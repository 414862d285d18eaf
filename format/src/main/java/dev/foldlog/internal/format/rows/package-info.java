/** Lining up two versions of a list whose rows have no keys. */
@NullMarked
package dev.foldlog.internal.format.rows;

import org.jspecify.annotations.NullMarked;
