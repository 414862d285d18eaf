/** Who may touch the file when: writes, publishes, jobs and other programs' locks. */
@NullMarked
package dev.foldlog.internal.share;

import org.jspecify.annotations.NullMarked;
