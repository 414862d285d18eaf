/** Tcl Data Language: its words, its commands, and their JSON form. */
@NullMarked
package dev.foldlog.internal.tdl;

import org.jspecify.annotations.NullMarked;
