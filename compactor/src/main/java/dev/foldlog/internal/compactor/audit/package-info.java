/** Checking a store against its own log. */
@NullMarked
package dev.foldlog.internal.compactor.audit;

import org.jspecify.annotations.NullMarked;
