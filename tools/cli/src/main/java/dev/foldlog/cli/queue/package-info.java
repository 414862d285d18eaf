/** The commands that use a collection as a work queue. */
@NullMarked
package dev.foldlog.cli.queue;

import org.jspecify.annotations.NullMarked;
