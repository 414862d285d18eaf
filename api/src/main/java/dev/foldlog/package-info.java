/** The public API of foldlog. Start at {@link dev.foldlog.Store}. */
@NullMarked
package dev.foldlog;

import org.jspecify.annotations.NullMarked;
