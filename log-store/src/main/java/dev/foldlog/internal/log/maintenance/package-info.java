/** Upkeep of a log's files: archiving, copying, scrubbing, salvage, replacing a damaged end, and upgrading. */
@NullMarked
package dev.foldlog.internal.log.maintenance;

import org.jspecify.annotations.NullMarked;
