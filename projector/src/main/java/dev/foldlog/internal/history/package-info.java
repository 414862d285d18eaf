/** The log as a story: who changed what, and when. */
@NullMarked
package dev.foldlog.internal.history;

import org.jspecify.annotations.NullMarked;
