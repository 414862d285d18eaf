package dev.foldlog;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A change to one record that an outside edit of the file asked for, and that foldlog held back instead of applying.
 *
 * @param fields the fields that were held back, as JSON Pointers into the record. The list is empty if the conflict is
 *     about the whole record, or about its position.
 * @param wanted the record as JSON if the edit were accepted, or nothing if it would be deleted
 * @param current the record as JSON, or nothing if there is none
 * @param keptFile where to find the file as it was edited
 * @param acceptCommand the shell command that does what {@link Store#accept} does
 */
public record Conflict(
        String collection,
        String key,
        List<String> fields,
        String reason,
        Optional<String> wanted,
        Optional<String> current,
        Path keptFile,
        String acceptCommand) {}
