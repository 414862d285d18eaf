/** Tcl Data Language: its words, its commands, and their JSON form. */
@NullMarked
package dev.foldlog.internal.format.tdl;

import org.jspecify.annotations.NullMarked;
