/** The standard streams, and output for people: tables, a progress bar and escaped text. */
@NullMarked
package dev.foldlog.cli.terminal;

import org.jspecify.annotations.NullMarked;
