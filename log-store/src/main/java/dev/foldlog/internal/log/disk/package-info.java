/** A store's files, and the operations on them that durability depends on. */
@NullMarked
package dev.foldlog.internal.log.disk;

import org.jspecify.annotations.NullMarked;
