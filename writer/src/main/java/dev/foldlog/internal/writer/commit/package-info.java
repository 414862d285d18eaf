/** Requests on their way into the log. */
@NullMarked
package dev.foldlog.internal.writer.commit;

import org.jspecify.annotations.NullMarked;
