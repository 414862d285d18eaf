/** The replies that are remembered for requests with an id, and how long they are kept. */
@NullMarked
package dev.foldlog.internal.projector.requests;

import org.jspecify.annotations.NullMarked;
