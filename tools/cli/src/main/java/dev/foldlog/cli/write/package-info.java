/** The commands that change records. */
@NullMarked
package dev.foldlog.cli.write;

import org.jspecify.annotations.NullMarked;
