/** Finding every trace of one record in the history and in kept copies, so that it can be erased. */
@NullMarked
package dev.foldlog.internal.compactor.redact;

import org.jspecify.annotations.NullMarked;
