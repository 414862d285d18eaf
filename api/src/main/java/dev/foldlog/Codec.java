package dev.foldlog;

import dev.foldlog.error.InvalidInputException;
import java.io.IOException;

/**
 * Maps a type to a record's JSON and back, with a mapper of your choice. It stands wherever a {@code Class} does, and
 * must be thread-safe.
 *
 * <p>foldlog checks the JSON that it is given, and {@link Records#update} keeps the fields that {@link #decode}
 * ignores. What either method throws reaches the caller as the cause of an {@link InvalidInputException}.
 */
public interface Codec<T> {
    /** Returns one JSON value in UTF-8. White space does not matter. */
    byte[] encode(T value) throws IOException;

    /** Returns a new value, which is not null, from one JSON value in UTF-8. */
    T decode(byte[] json) throws IOException;
}
