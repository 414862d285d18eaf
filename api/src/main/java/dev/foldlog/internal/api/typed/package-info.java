/** Between users' classes and JSON bytes. */
@NullMarked
package dev.foldlog.internal.api.typed;

import org.jspecify.annotations.NullMarked;
