package dev.foldlog;

import java.util.Optional;

/**
 * One step from one state to another. In their order, the steps are an RFC 6902 patch of the whole document.
 *
 * @param path a JSON Pointer, with indexes in arrays
 * @param before the JSON that was there, or nothing if the step adds
 * @param after the JSON that is there, or nothing if the step removes
 */
public record Difference(String path, Optional<String> before, Optional<String> after) {}
