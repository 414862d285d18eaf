/** Any collection as a work queue, built on ordinary events in hidden collections. */
@NullMarked
package dev.foldlog.internal.writer.queue;

import org.jspecify.annotations.NullMarked;
