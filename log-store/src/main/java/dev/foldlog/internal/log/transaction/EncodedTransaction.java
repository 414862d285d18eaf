package dev.foldlog.internal.log.transaction;

/**
 * A transaction that is ready to append: all that is left to do under the lock is to give it a seq and a time.
 *
 * @param body its origin and events, as the log stores them
 * @param summary what the chain covers of the body
 */
public record EncodedTransaction(byte[] body, byte[] summary, boolean changesLayout) {}
