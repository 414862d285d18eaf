/** The entry point of the {@code foldlog} command. */
@NullMarked
package dev.foldlog.cli;

import org.jspecify.annotations.NullMarked;
