/** The request protocol of {@code foldlog pipe} and the server: one JSON request a line, and one reply a line. */
@NullMarked
package dev.foldlog.protocol;

import org.jspecify.annotations.NullMarked;
