package dev.foldlog;

import org.jspecify.annotations.Nullable;

/**
 * An item that has used up its attempts, or that a claim could not decode. It stays in its collection, and no claim gets
 * it.
 *
 * @param value null if it does not decode as a {@code T}; a queue of {@code JsonNode} shows it as it is
 * @param reason why the last attempt failed
 */
public record DeadItem<T>(String key, @Nullable T value, long attempts, String reason) {}
