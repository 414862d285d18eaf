package dev.foldlog.internal.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.limits.Limits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A JSON value that can be edited. A container is parsed only when someone looks inside, so all that an edit does not
 * touch keeps its exact tokens. Not thread-safe.
 */
public final class Json {
    private final byte[] text;
    private final int from;
    private final int to;
    private @Nullable Map<String, Json> members;
    /** The original tokens of the members' names, where they hold escapes. */
    private Map<String, byte[]> escapedNames = Map.of();

    private @Nullable List<Json> elements;

    Json(byte[] text, int from, int to) {
        this.text = text;
        this.from = from;
        this.to = to;
    }

    /** Wraps text that is known to be valid and compact. */
    public static Json of(byte[] compact) {
        return new Json(compact, 0, compact.length);
    }

    /** Wraps a literal that is known to be valid and compact, such as {@code true}. */
    public static Json literal(String compact) {
        return of(compact.getBytes(UTF_8));
    }

    public static Json object() {
        return literal("{}");
    }

    public static Json array() {
        return literal("[]");
    }

    public static <T> Json array(Iterable<T> items, Function<T, Json> describe) {
        Json array = array();
        items.forEach(item -> array.elements().add(describe.apply(item)));
        return array;
    }

    public static Json string(String string) {
        return of(JsonText.quote(string, new ByteSink(string.length() + 2)).finish());
    }

    public static Json number(long number) {
        return literal(Long.toString(number));
    }

    public boolean isObject() {
        return text[from] == '{';
    }

    public boolean isArray() {
        return text[from] == '[';
    }

    public boolean isContainer() {
        return JsonText.isContainer(text[from]);
    }

    public boolean isString() {
        return text[from] == '"';
    }

    public boolean isNumber() {
        return JsonText.isNumber(text[from]);
    }

    public boolean isNull() {
        return text[from] == 'n';
    }

    public boolean isBoolean() {
        return text[from] == 't' || text[from] == 'f';
    }

    public boolean isTrue() {
        return text[from] == 't';
    }

    /** Returns "an object", "a string" and so on, for messages. */
    public String kind() {
        return switch (text[from]) {
            case '{' -> "an object";
            case '[' -> "an array";
            case '"' -> "a string";
            case 't', 'f' -> "a boolean";
            case 'n' -> "null";
            default -> "a number";
        };
    }

    /** Returns a string's content, or any other value's JSON. */
    public String text() {
        return isString() ? JsonText.unquote(text, from, to) : toString();
    }

    /** Returns the members of an object, in order, to read or change. Of a repeated name, the last value counts. */
    public Map<String, Json> members() {
        if (members == null) {
            members = new LinkedHashMap<>();
            for (JsonItems items = new JsonItems(text, from); items.next(); ) {
                addMember(items.start(), items.nameEnd(), items.value());
            }
        }
        return members;
    }

    /** Notes the next member of this object's own text. The caller goes on to add all of them. */
    void addMember(int nameStart, int nameEnd, Json value) {
        String name = JsonText.unquote(text, nameStart, nameEnd);
        members = members == null ? new LinkedHashMap<>() : members;
        members.put(name, value);
        if (nameEnd - nameStart != name.length() + 2) {
            escapedNames = escapedNames.isEmpty() ? new HashMap<>() : escapedNames;
            escapedNames.put(name, Arrays.copyOfRange(text, nameStart, nameEnd));
        }
    }

    /** Returns the elements of an array, to read or change. */
    public List<Json> elements() {
        if (elements == null) {
            elements = new ArrayList<>();
            for (JsonItems items = new JsonItems(text, from); items.next(); ) {
                elements.add(items.value());
            }
        }
        return elements;
    }

    /** Returns a member, or null if there is none or this is no object. */
    public @Nullable Json get(String name) {
        return isObject() ? members().get(name) : null;
    }

    /** Returns a member that must be there, because this program wrote the JSON itself. */
    public Json require(String name) {
        return requireNonNull(get(name), name);
    }

    public long longValue() {
        return Long.parseLong(text());
    }

    public Json with(String name, Json value) {
        members().put(name, value);
        return this;
    }

    public Json with(String name, String value) {
        return with(name, string(value));
    }

    public Json with(String name, long value) {
        return with(name, number(value));
    }

    public Json with(String name, boolean value) {
        return with(name, literal(Boolean.toString(value)));
    }

    public byte[] toBytes() {
        if (members == null && elements == null) {
            return Arrays.copyOfRange(text, from, to);
        }
        ByteSink out = new ByteSink(to - from + 32);
        writeTo(out, 0);
        return out.finish();
    }

    @Override
    public String toString() {
        return isContainer() ? new String(toBytes(), UTF_8) : new String(text, from, to - from, UTF_8);
    }

    private void writeTo(ByteSink out, int depth) {
        if (depth > 2 * Limits.NESTING) {
            throw new InvalidInputException("the result nests deeper than the limit of " + Limits.NESTING + " levels");
        }
        if (members != null) {
            out.put('{');
            int first = out.size();
            for (Map.Entry<String, Json> member : members.entrySet()) {
                if (out.size() > first) {
                    out.put(',');
                }
                byte[] escaped = escapedNames.get(member.getKey());
                (escaped != null ? out.put(escaped) : JsonText.quote(member.getKey(), out)).put(':');
                member.getValue().writeTo(out, depth + 1);
            }
            out.put('}');
        } else if (elements != null) {
            out.put('[');
            for (int i = 0; i < elements.size(); i++) {
                elements.get(i).writeTo(i > 0 ? out.put(',') : out, depth + 1);
            }
            out.put(']');
        } else {
            out.put(text, from, to);
        }
    }
}
