package dev.foldlog.internal.writer.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonEquality;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Receipt;
import java.math.BigDecimal;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Tells a repeated request from a different one with the same id. JSON is digested by its meaning and not by its bytes,
 * because clients spell strings and numbers differently, and a map's order can change between runs of a program.
 */
final class RequestDigest {
    private static final int KEPT_BYTES = 12;

    private final MessageDigest sha256 = Digests.sha256();

    private RequestDigest() {}

    /** Digests {@link Operation#asked}. The id is the salt, so the log does not show that two requests were equal. */
    static String of(String id, List<?> asked) {
        RequestDigest digest = new RequestDigest();
        digest.add(List.of(id, asked));
        return Base64.getUrlEncoder().encodeToString(Arrays.copyOf(digest.sha256.digest(), KEPT_BYTES));
    }

    private void add(@Nullable Object part) {
        if (part instanceof Collection<?> parts) {
            token('(', Integer.toString(parts.size()));
            parts.forEach(this::add);
        } else if (part instanceof byte[] json) {
            addJson(Json.of(json));
        } else if (part instanceof BigDecimal number) {
            token('#', number.stripTrailingZeros().toString());
        } else if (part instanceof Pointer pointer) {
            token('/', pointer.text());
        } else if (part instanceof Receipt receipt) {
            token('"', receipt.text());
        } else if (part instanceof String || part instanceof Long || part instanceof Integer) {
            token('"', part.toString());
        } else if (part == null) {
            token('-', "");
        } else {
            throw new IllegalArgumentException("a request cannot be described by a " + part.getClass());
        }
    }

    private void addJson(Json value) {
        if (value.isObject()) {
            token('{', Integer.toString(value.members().size()));
            for (Map.Entry<String, Json> member : new TreeMap<>(value.members()).entrySet()) {
                add(member.getKey());
                addJson(member.getValue());
            }
        } else if (value.isArray()) {
            token('[', Integer.toString(value.elements().size()));
            for (Json element : value.elements()) {
                addJson(element);
            }
        } else {
            BigDecimal number = value.isNumber() ? JsonEquality.decimal(value) : null;
            if (number != null) {
                add(number);
            } else {
                token(value.isString() ? '"' : '=', value.text());
            }
        }
    }

    private void token(char kind, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        sha256.update(new ByteSink(5).put(kind).putInt(bytes.length).finish());
        sha256.update(bytes);
    }
}
