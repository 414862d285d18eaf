/** Maps users' classes to JSON bytes and back, and keeps the fields that those classes do not know. */
@NullMarked
package dev.foldlog.internal.api.typed;

import org.jspecify.annotations.NullMarked;
