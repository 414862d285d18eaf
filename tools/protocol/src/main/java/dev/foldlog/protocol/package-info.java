/** One JSON object a line in, one reply a line out. */
@NullMarked
package dev.foldlog.protocol;

import org.jspecify.annotations.NullMarked;
