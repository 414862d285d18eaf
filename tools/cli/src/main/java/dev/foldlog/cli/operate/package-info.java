/** The commands that set up, compact, lock, repair and serve a store, and settle its conflicts. */
@NullMarked
package dev.foldlog.cli.operate;

import org.jspecify.annotations.NullMarked;
