/** Who may touch the file when: writes, publishes, jobs and other programs' locks. */
@NullMarked
package dev.foldlog.internal.compactor.share;

import org.jspecify.annotations.NullMarked;
