package dev.foldlog.protocol;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonText;
import java.time.Duration;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The members of one request. Reading a member removes it, so that any member left over at the end, such as a misspelt
 * one, can be refused.
 */
final class Fields {
    private final Map<String, Json> members;

    Fields(Json request) {
        if (!request.isObject()) {
            throw new InvalidInputException("a request is a JSON object, not " + request.kind());
        }
        this.members = request.members();
    }

    /** Takes any JSON, {@code null} included. */
    Json required(String name) {
        Json value = members.remove(name);
        if (value == null) {
            throw new InvalidInputException("\"" + name + "\" is missing");
        }
        return value;
    }

    /** Takes a member that may be absent. A JSON {@code null} counts as absent. */
    @Nullable
    Json optional(String name, Predicate<Json> fits, String wanted) {
        Json value = members.remove(name);
        if (value != null && !value.isNull() && !fits.test(value)) {
            throw new InvalidInputException("\"" + name + "\" must be " + wanted + ", not " + value.kind());
        }
        return value == null || value.isNull() ? null : value;
    }

    /** Takes a string, or a number as its text. */
    @Nullable
    String text(String name) {
        Json value = optional(name, json -> json.isString() || json.isNumber(), "a string");
        return value == null ? null : value.text();
    }

    String requiredText(String name) {
        String text = text(name);
        if (text == null) {
            throw new InvalidInputException("\"" + name + "\" is missing");
        }
        return text;
    }

    boolean flag(String name) {
        Json value = optional(name, Json::isBoolean, "true or false");
        return value != null && value.isTrue();
    }

    /**
     * Takes a whole number from 0 up. Here {@code null} is refused, since treating it as absent would silently drop a
     * condition such as {@code ifVersion}.
     */
    long count(String name, long otherwise) {
        Json value = members.remove(name);
        if (value != null && !(value.isNumber() && value.text().matches("[0-9]{1,18}"))) {
            throw new InvalidInputException("\"" + name + "\" must be a whole number from 0 up");
        }
        return value == null ? otherwise : value.longValue();
    }

    /** Takes a length of time in seconds. */
    Duration seconds(String name, Duration otherwise) {
        String text = text(name);
        return text == null ? otherwise : Point.age(text);
    }

    /** Returns whether a member is given. A JSON {@code null} counts as absent, and is removed. */
    boolean has(String name) {
        return members.computeIfPresent(name, (key, value) -> value.isNull() ? null : value) != null;
    }

    /** Takes a record's value or a patch. */
    byte[] value(String name) {
        return required(name).toBytes();
    }

    void requireNoMore(String op) {
        if (!members.isEmpty()) {
            throw new InvalidInputException(op + " has no field "
                    + JsonText.quoted(members.keySet().iterator().next()));
        }
    }
}
