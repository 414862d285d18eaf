/** Lock files, and the kernel locks that make it safe to break them. */
@NullMarked
package dev.foldlog.internal.log.lock;

import org.jspecify.annotations.NullMarked;
