/** Sealed history in zstd files, and the base that stands in for pruned history. */
@NullMarked
package dev.foldlog.internal.log.archive;

import org.jspecify.annotations.NullMarked;
