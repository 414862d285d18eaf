package dev.foldlog.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.foldlog.error.InvalidInputException;
import io.javalin.http.Context;
import java.nio.charset.CharacterCodingException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads the headers that a request may send on several lines, where Javalin shows only the first. */
final class Headers {
    private Headers() {}

    /** Returns a list-valued header as one line, or null if it is absent. */
    static @Nullable String list(Context request, String name) {
        List<String> lines = Collections.list(request.req().getHeaders(name));
        return lines.isEmpty() ? null : String.join(",", lines);
    }

    static @Nullable String single(Context request, String name) {
        List<String> lines = Collections.list(request.req().getHeaders(name));
        if (lines.size() > 1) {
            throw new InvalidInputException("the header " + name + " is given more than once");
        }
        return lines.isEmpty() ? null : lines.get(0);
    }

    /**
     * Like {@link #single}, for users' text. Jetty turns each byte into one character, so the bytes are decoded again
     * here as UTF-8.
     */
    static @Nullable String text(Context request, String name) {
        String bytes = single(request, name);
        try {
            return bytes == null
                    ? null
                    : UTF_8.newDecoder().decode(ISO_8859_1.encode(bytes)).toString();
        } catch (CharacterCodingException e) {
            throw new InvalidInputException("the header " + name + " is not UTF-8", e);
        }
    }

    /** Returns the body's media type in lower case and without parameters, or the empty string. */
    static String mediaType(Context request) {
        return requireNonNullElse(single(request, "Content-Type"), "")
                .split(";", 2)[0]
                .strip()
                .toLowerCase(Locale.ROOT);
    }
}
