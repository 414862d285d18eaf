/** Runs foldlog beside its peers, and reports the ratios. */
@NullMarked
package dev.foldlog.bench;

import org.jspecify.annotations.NullMarked;
