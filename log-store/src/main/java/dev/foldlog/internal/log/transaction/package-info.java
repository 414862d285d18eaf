/** Transactions, their encoding, and the hash chain over them. */
@NullMarked
package dev.foldlog.internal.log.transaction;

import org.jspecify.annotations.NullMarked;
