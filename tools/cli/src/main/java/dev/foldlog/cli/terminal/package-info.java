/** Standard streams, and text for people. */
@NullMarked
package dev.foldlog.cli.terminal;

import org.jspecify.annotations.NullMarked;
