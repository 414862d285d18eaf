/** Collections as views of one document: reading, writing, splitting and rendering it. */
@NullMarked
package dev.foldlog.internal.projector.document;

import org.jspecify.annotations.NullMarked;
