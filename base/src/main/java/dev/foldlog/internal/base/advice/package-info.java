/** What error messages tell users to do, for each interface. */
@NullMarked
package dev.foldlog.internal.base.advice;

import org.jspecify.annotations.NullMarked;
