/**
 * Lock files, and the guards in shared memory by which writers take turns and safely break a dead holder's lock file.
 */
@NullMarked
package dev.foldlog.internal.log.lock;

import org.jspecify.annotations.NullMarked;
