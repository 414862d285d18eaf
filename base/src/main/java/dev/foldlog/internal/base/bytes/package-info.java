/** Building and reading byte strings. */
@NullMarked
package dev.foldlog.internal.base.bytes;

import org.jspecify.annotations.NullMarked;
