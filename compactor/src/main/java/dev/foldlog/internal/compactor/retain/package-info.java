/** What is archived, pruned and erased, and in which order. */
@NullMarked
package dev.foldlog.internal.compactor.retain;

import org.jspecify.annotations.NullMarked;
