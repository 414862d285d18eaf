/** Outside edits: what they changed, which version they started from, and how they join the log. */
@NullMarked
package dev.foldlog.internal.compactor.merge;

import org.jspecify.annotations.NullMarked;
