package dev.foldlog;

/**
 * A record with its key and its version.
 *
 * @param version the seq of the transaction that last changed it
 */
public record Versioned<T>(String key, T value, long version) {}
