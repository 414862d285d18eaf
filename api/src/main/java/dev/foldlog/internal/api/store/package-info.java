/** One open store, as the Java API, the protocol and the command line all use it. */
@NullMarked
package dev.foldlog.internal.api.store;

import org.jspecify.annotations.NullMarked;
