/** The store as one document: its records by path, and its whole text. */
@NullMarked
package dev.foldlog.internal.projector.document;

import org.jspecify.annotations.NullMarked;
