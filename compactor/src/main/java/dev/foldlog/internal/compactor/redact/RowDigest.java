package dev.foldlog.internal.compactor.redact;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.tdl.TdlRecord;
import dev.foldlog.internal.projector.layout.KeyField;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Recognises a value however it is spelled: in any order of its members, and with any escapes or form of numbers. */
final class RowDigest {
    private RowDigest() {}

    static String of(Json value) {
        StringBuilder plain = new StringBuilder();
        spell(value, plain);
        return HexFormat.of().formatHex(Digests.sha256().digest(plain.toString().getBytes(UTF_8)));
    }

    /**
     * Returns the digest of a record without its key field. Returns null if what is left has no string with text in it,
     * because unrelated records often have the same numbers and flags.
     */
    static @Nullable String ofContent(Json value, @Nullable String keyField) {
        Json content = Json.of(value.toBytes());
        if (keyField != null && content.isObject()) {
            content.members().remove(keyField);
        }
        return scalars(content)
                        .anyMatch(scalar -> scalar.isString() && !scalar.text().isEmpty())
                ? of(content)
                : null;
    }

    /** Returns the key that a row has in a field, or null if it has none. */
    static @Nullable String keyIn(Json row, String field) {
        String id = KeyField.read(row.toBytes(), 0, field);
        return id == null ? null : TdlRecord.key(field, id);
    }

    /** Returns the strings, numbers, booleans and nulls in a value, at any depth. */
    static Stream<Json> scalars(Json value) {
        return value.isContainer() ? children(value).stream().flatMap(RowDigest::scalars) : Stream.of(value);
    }

    static Collection<Json> children(Json value) {
        return value.isObject() ? value.members().values() : value.isArray() ? value.elements() : List.of();
    }

    private static void spell(Json value, StringBuilder out) {
        if (value.isObject()) {
            out.append('{');
            new TreeMap<>(value.members()).forEach((name, member) -> spell(member, out.append(Json.string(name))));
            out.append('}');
        } else if (value.isArray()) {
            out.append('[');
            value.elements().forEach(element -> spell(element, out));
            out.append(']');
        } else {
            out.append(value.isString() ? Json.string(value.text()).toString() : plainScalar(value));
        }
        out.append(',');
    }

    private static String plainScalar(Json value) {
        try {
            return value.isNumber()
                    ? new BigDecimal(value.text()).stripTrailingZeros().toString()
                    : value.text();
        } catch (NumberFormatException | ArithmeticException exponentTooLarge) {
            return value.text();
        }
    }
}
