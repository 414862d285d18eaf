/** The small file that all processes map, to see where the log ends and who is writing or syncing. */
@NullMarked
package dev.foldlog.internal.log.control;

import org.jspecify.annotations.NullMarked;
