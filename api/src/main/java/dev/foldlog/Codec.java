package dev.foldlog;

import dev.foldlog.error.InvalidInputException;
import java.io.IOException;

/**
 * Maps a type to a record's JSON and back, with a mapper of your choice. A codec can be passed wherever the API takes a
 * record's {@code Class}. It must be thread-safe.
 *
 * <p>foldlog checks that {@link #encode} returns valid JSON, and {@link Records#update} keeps the fields that
 * {@link #decode} ignores. An exception from either method reaches the caller as the cause of an
 * {@link InvalidInputException}.
 */
public interface Codec<T> {
    /** Returns one JSON value in UTF-8. White space does not matter. */
    byte[] encode(T value) throws IOException;

    /** Returns a new value, which is not null, from one JSON value in UTF-8. */
    T decode(byte[] json) throws IOException;
}
