package dev.foldlog;

import org.jspecify.annotations.Nullable;

/**
 * An item that has used up its attempts, or that a claim could not decode. It stays in its collection, and no claim
 * gets it.
 *
 * @param value the item's value, or null if it does not decode as a {@code T}. To see such a value, open the queue with
 *     the type {@code JsonNode}.
 * @param reason why the last attempt failed
 */
public record DeadItem<T>(String key, @Nullable T value, long attempts, String reason) {}
