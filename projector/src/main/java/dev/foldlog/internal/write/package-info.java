/** Requests on their way into the log. */
@NullMarked
package dev.foldlog.internal.write;

import org.jspecify.annotations.NullMarked;
