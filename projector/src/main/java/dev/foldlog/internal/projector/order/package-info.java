/** The order of records in the file, where it is not the order of insertion. */
@NullMarked
package dev.foldlog.internal.projector.order;

import org.jspecify.annotations.NullMarked;
