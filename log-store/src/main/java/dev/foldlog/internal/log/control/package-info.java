/** The small file that all processes map, to see where the log ends and who is at work. */
@NullMarked
package dev.foldlog.internal.log.control;

import org.jspecify.annotations.NullMarked;
