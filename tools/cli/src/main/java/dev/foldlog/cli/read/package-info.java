/** The commands that show, export, verify and rebuild a store's records and history. */
@NullMarked
package dev.foldlog.cli.read;

import org.jspecify.annotations.NullMarked;
