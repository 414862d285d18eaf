/** The stated limits on keys, records, transactions and files. */
@NullMarked
package dev.foldlog.internal.base.limits;

import org.jspecify.annotations.NullMarked;
