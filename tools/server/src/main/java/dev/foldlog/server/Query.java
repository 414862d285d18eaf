package dev.foldlog.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.format.json.JsonText;
import io.javalin.http.Context;
import java.net.URLDecoder;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of a request. Javalin's own parser is not used, because it drops a parameter that it cannot decode,
 * and decodes the others in the body's charset. Either could send a write to another collection.
 */
final class Query {
    private static final Set<String> REPEATABLE = Set.of("where", "anchor");
    private static final Pattern BROKEN_ESCAPE = Pattern.compile("%(?!\\p{XDigit}{2})");

    private final Map<String, List<String>> parameters = new LinkedHashMap<>();

    private Query(String text) {
        for (String pair : text.split("&", -1)) {
            String[] parts = pair.replace('+', ' ').split("=", 2);
            String name = decode(parts[0], "the name of a parameter");
            String value = parts.length == 1 ? "" : decode(parts[1], "the parameter " + JsonText.quoted(name));
            if (parameters.containsKey(name) && !REPEATABLE.contains(name)) {
                throw new InvalidInputException("the parameter " + JsonText.quoted(name) + " is given more than once");
            }
            if (!name.isEmpty()) {
                parameters.computeIfAbsent(name, first -> new ArrayList<>()).add(value);
            }
        }
    }

    static Query of(Context request) {
        Query query = request.attribute(Query.class.getName());
        if (query == null) {
            query = new Query(requireNonNullElse(request.queryString(), ""));
            request.attribute(Query.class.getName(), query);
        }
        return query;
    }

    /** Decodes a part of a URL, or refuses it. */
    static String decode(String text, String what) {
        if (text.indexOf('%') < 0 && text.indexOf('\uFFFD') < 0) {
            return text;
        }
        if (BROKEN_ESCAPE.matcher(text).find()) {
            throw new InvalidInputException(what + " has a % without two hex digits; write a percent sign as %25");
        }
        // Jetty has put U+FFFD for each unescaped byte that was not UTF-8.
        if (text.indexOf('\uFFFD') >= 0) {
            throw notUtf8(what);
        }
        // Latin-1 has one character for each byte, so it carries the bytes through URLDecoder unchanged.
        String escaped = new String(text.replace("+", "%2B").getBytes(UTF_8), ISO_8859_1);
        try {
            return UTF_8.newDecoder()
                    .decode(ISO_8859_1.encode(URLDecoder.decode(escaped, ISO_8859_1)))
                    .toString();
        } catch (CharacterCodingException e) {
            throw notUtf8(what);
        }
    }

    private static InvalidInputException notUtf8(String what) {
        return new InvalidInputException(what + " is not UTF-8; percent-encode the UTF-8 bytes of its text");
    }

    Set<String> names() {
        return parameters.keySet();
    }

    List<String> all(String name) {
        return parameters.getOrDefault(name, List.of());
    }

    @Nullable
    String text(String name) {
        return all(name).isEmpty() ? null : all(name).get(0);
    }

    String text(String name, String otherwise) {
        return requireNonNullElse(text(name), otherwise);
    }

    boolean flag(String name) {
        String text = text(name, "false");
        if (!text.matches("(?i)true|false")) {
            throw new InvalidInputException("the parameter " + JsonText.quoted(name) + " must be true or false");
        }
        return Boolean.parseBoolean(text);
    }

    long count(String name) {
        String text = text(name, "0");
        if (!text.matches("\\d{1,18}")) {
            throw new InvalidInputException("the parameter " + JsonText.quoted(name) + " must be a whole number");
        }
        return Long.parseLong(text);
    }
}
