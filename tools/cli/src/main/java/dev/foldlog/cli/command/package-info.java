/** The base classes, options and helpers that the commands share. */
@NullMarked
package dev.foldlog.cli.command;

import org.jspecify.annotations.NullMarked;
