/** How a log is opened: its durability, timeout, clock and warnings. */
@NullMarked
package dev.foldlog.internal.log.options;

import org.jspecify.annotations.NullMarked;
