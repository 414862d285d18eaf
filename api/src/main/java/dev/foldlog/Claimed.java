package dev.foldlog;

/**
 * An item under a lease.
 *
 * @param receipt what acks, nacks or extends it, in any process
 * @param attempt 1 the first time
 */
public record Claimed<T>(String key, T value, String receipt, long attempt) {}
