/** What is archived, pruned and erased, and in which order. */
@NullMarked
package dev.foldlog.internal.retain;

import org.jspecify.annotations.NullMarked;
