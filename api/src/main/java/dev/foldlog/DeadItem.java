package dev.foldlog;

/**
 * An item that has used up its attempts. It stays in its collection, and no claim gets it.
 *
 * @param reason why the last attempt failed
 */
public record DeadItem<T>(String key, T value, long attempts, String reason) {}
