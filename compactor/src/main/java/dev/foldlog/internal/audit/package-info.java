/** Checking a store against its own log. */
@NullMarked
package dev.foldlog.internal.audit;

import org.jspecify.annotations.NullMarked;
