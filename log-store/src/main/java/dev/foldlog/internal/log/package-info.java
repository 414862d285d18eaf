/** Reading and appending to the log: turns under the lock, the shared fsync, group commit and recovery. */
@NullMarked
package dev.foldlog.internal.log;

import org.jspecify.annotations.NullMarked;
