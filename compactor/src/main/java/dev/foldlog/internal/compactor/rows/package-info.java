/** The records of a saved file, in the order that it has them. */
@NullMarked
package dev.foldlog.internal.compactor.rows;

import org.jspecify.annotations.NullMarked;
