package dev.foldlog.internal.projector.layout;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonItems;
import dev.foldlog.internal.format.json.JsonText;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The field in which each item of an array holds its own key. */
public final class KeyField {
    public static final String DEFAULT = "id";

    private static final Pattern INTEGER = Pattern.compile("0|-?[1-9][0-9]*");

    private KeyField() {}

    /** Returns the key of the item at {@code start}, or null if the field is missing or neither string nor number. */
    public static @Nullable String read(byte[] text, int start, String field) {
        Json id = JsonItems.member(text, start, field);
        return id != null && (id.isString() || id.isNumber()) ? id.text() : null;
    }

    public static boolean couldBeNumber(String key) {
        return !key.isEmpty()
                && JsonText.isNumber((byte) key.charAt(0))
                && INTEGER.matcher(key).matches();
    }

    /**
     * Returns the value with its key in the key field. A missing field is filled in, and one that holds another key is
     * refused.
     *
     * @param numeric whether the other items' keys are JSON numbers. It is only asked when a key that could be a number
     *     is filled in.
     */
    public static byte[] agree(byte[] value, String key, String field, BooleanSupplier numeric) {
        if (value[0] != '{') {
            throw new InvalidInputException("the items of this array are objects keyed by " + JsonText.quoted(field)
                    + ", but the value is " + Json.of(value).kind());
        }
        Json id = JsonItems.member(value, 0, field);
        if (id == null) {
            ByteSink out = JsonText.quote(
                            field, new ByteSink(value.length + field.length() + key.length() + 8).put('{'))
                    .put(':');
            (couldBeNumber(key) && numeric.getAsBoolean() ? out.putAscii(key) : JsonText.quote(key, out))
                    .putAscii(value.length > 2 ? "," : "");
            return out.put(value, 1, value.length).finish();
        }
        if (!(id.isString() || id.isNumber()) || !id.text().equals(key)) {
            throw contradiction(field, id, key);
        }
        return value;
    }

    public static InvalidInputException contradiction(String field, Json id, String key) {
        return new InvalidInputException(
                "the key is " + JsonText.quoted(key) + ", but the value's " + JsonText.quoted(field) + " is "
                        + (id.isContainer() || id.isNull() || id.isBoolean() ? id.kind() : JsonText.quoted(id.text()))
                        + "; make them agree, or leave the field out");
    }
}
