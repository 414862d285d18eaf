/** What can be asked of a store, and how each request is decided against its state. */
@NullMarked
package dev.foldlog.internal.writer.operation;

import org.jspecify.annotations.NullMarked;
