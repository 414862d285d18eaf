/** Changing a document, as events in a draft. */
@NullMarked
package dev.foldlog.internal.writer.edit;

import org.jspecify.annotations.NullMarked;
