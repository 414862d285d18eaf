package dev.foldlog;

import java.nio.file.Path;
import java.util.Optional;

/**
 * What an outside edit wanted of one record and did not get.
 *
 * @param wanted the record as JSON if the edit were accepted, or nothing if it would be deleted
 * @param current the record as JSON, or nothing if there is none
 * @param keptFile the edited file
 */
public record Conflict(
        String collection,
        String key,
        String reason,
        Optional<String> wanted,
        Optional<String> current,
        Path keptFile) {}
