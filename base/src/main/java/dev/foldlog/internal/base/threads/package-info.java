/** Starting threads, and waiting. */
@NullMarked
package dev.foldlog.internal.base.threads;

import org.jspecify.annotations.NullMarked;
