package dev.foldlog;

import java.time.Instant;
import java.util.Optional;

/**
 * One change to one record, as the history shows it.
 *
 * @param actor the name that the writer gave for itself. {@code user}, {@code host} and {@code pid} come from the
 *     writer's operating system.
 * @param note the writer's remark, or the empty string if there was none
 * @param op the operation that caused the change, such as {@code merge}
 * @param collection a top-level name, a JSON Pointer, or the empty string for the top level. The names of foldlog's own
 *     hidden collections start with {@code $}.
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
