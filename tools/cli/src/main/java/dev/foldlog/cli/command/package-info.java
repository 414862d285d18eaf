/** What the commands share. */
@NullMarked
package dev.foldlog.cli.command;

import org.jspecify.annotations.NullMarked;
