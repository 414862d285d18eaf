/** The commands that only read. */
@NullMarked
package dev.foldlog.cli.read;

import org.jspecify.annotations.NullMarked;
