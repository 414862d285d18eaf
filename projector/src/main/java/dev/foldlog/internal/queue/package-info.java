/** Any collection as a work queue, built on ordinary events in hidden collections. */
@NullMarked
package dev.foldlog.internal.queue;

import org.jspecify.annotations.NullMarked;
