package dev.foldlog;

import java.time.Instant;
import java.util.Optional;

/**
 * One event of the history.
 *
 * @param actor as the writer declared it; {@code user}, {@code host} and {@code pid} are what its system said
 * @param note empty if there was none
 * @param op the operation that caused it, such as {@code merge}
 * @param collection a top-level name, a JSON Pointer, or empty for the top level; hidden ones start with {@code $}
 * @param value the record's whole new value as JSON, or nothing if it was deleted
 */
public record Change(
        long seq,
        Instant time,
        String actor,
        String user,
        String host,
        long pid,
        String note,
        String op,
        String collection,
        String key,
        Optional<String> value) {}
