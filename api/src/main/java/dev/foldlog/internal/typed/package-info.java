/** Between users' classes and JSON bytes. */
@NullMarked
package dev.foldlog.internal.typed;

import org.jspecify.annotations.NullMarked;
