/** Starting a log from the file that is already there. */
@NullMarked
package dev.foldlog.internal.compactor.adopt;

import org.jspecify.annotations.NullMarked;
