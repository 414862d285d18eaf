/** Operations that take effect together, and their reply. */
@NullMarked
package dev.foldlog.internal.writer.request;

import org.jspecify.annotations.NullMarked;
