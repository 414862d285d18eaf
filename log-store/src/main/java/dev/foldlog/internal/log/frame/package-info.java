/** The checksummed unit in which transactions reach the log. */
@NullMarked
package dev.foldlog.internal.log.frame;

import org.jspecify.annotations.NullMarked;
