/** The workings of an open store behind the public API: its reader and writer, retries, and named cursors. */
@NullMarked
package dev.foldlog.internal.api.store;

import org.jspecify.annotations.NullMarked;
