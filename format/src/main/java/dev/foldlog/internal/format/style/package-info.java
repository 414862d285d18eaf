/** How a file is written: its white space, and the spelling of its values. */
@NullMarked
package dev.foldlog.internal.format.style;

import org.jspecify.annotations.NullMarked;
