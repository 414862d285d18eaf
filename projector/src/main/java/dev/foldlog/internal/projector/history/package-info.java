/** Reads the log's transactions, and finds the seq for a point in time. */
@NullMarked
package dev.foldlog.internal.projector.history;

import org.jspecify.annotations.NullMarked;
