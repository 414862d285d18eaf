/** The commands that prove, compare, copy and destroy history. */
@NullMarked
package dev.foldlog.cli.audit;

import org.jspecify.annotations.NullMarked;
