/** The commands that look after a store. */
@NullMarked
package dev.foldlog.cli.operate;

import org.jspecify.annotations.NullMarked;
