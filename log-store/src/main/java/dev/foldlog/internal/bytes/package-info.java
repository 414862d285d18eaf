/** Building and reading byte strings. */
@NullMarked
package dev.foldlog.internal.bytes;

import org.jspecify.annotations.NullMarked;
