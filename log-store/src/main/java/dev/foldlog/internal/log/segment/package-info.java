/** The log's files: one Chronicle queue to a segment. */
@NullMarked
package dev.foldlog.internal.log.segment;

import org.jspecify.annotations.NullMarked;
