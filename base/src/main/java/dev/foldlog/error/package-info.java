/** The errors that foldlog throws: one type for each exit code of the command line. */
@NullMarked
package dev.foldlog.error;

import org.jspecify.annotations.NullMarked;
