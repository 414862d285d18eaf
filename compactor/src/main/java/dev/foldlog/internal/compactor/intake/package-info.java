/** Noticing and reading what others save at the file's path, and taking it into the log. */
@NullMarked
package dev.foldlog.internal.compactor.intake;

import org.jspecify.annotations.NullMarked;
