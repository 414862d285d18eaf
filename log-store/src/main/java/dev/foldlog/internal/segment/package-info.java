/** The log's files: one Chronicle queue to a segment. */
@NullMarked
package dev.foldlog.internal.segment;

import org.jspecify.annotations.NullMarked;
