package dev.foldlog;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What an outside edit wanted of one record and did not get.
 *
 * @param fields that were held back, as JSON Pointers into the record; none if it is about the whole record or its place
 * @param wanted the record as JSON if the edit were accepted, or nothing if it would be deleted
 * @param current the record as JSON, or nothing if there is none
 * @param keptFile the edited file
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
