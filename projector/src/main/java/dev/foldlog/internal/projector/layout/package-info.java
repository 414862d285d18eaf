/** Where each collection sits in the file, and how the file is spelled. */
@NullMarked
package dev.foldlog.internal.projector.layout;

import org.jspecify.annotations.NullMarked;
