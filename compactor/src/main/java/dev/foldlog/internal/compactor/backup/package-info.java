/** Copying a store into one file, and making a live store from a copy. */
@NullMarked
package dev.foldlog.internal.compactor.backup;

import org.jspecify.annotations.NullMarked;
