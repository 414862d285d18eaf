package dev.foldlog.internal.projector.layout;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.style.Style;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What kind of container a collection is.
 *
 * @param keyField the field of each item that holds its key; null in an object, and in an array with generated keys
 * @param idMember the member of this object that holds its own key in the array around it, and so must not change
 */
public record Shape(
        Kind kind, @Nullable String keyField, @Nullable String idMember, Style style) {
    /** The container's syntax. */
    public enum Kind {
        OBJECT,
        ARRAY;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public Shape with(@Nullable String newKeyField, Style newStyle) {
        return new Shape(kind, newKeyField, idMember, newStyle);
    }

    public boolean isArray() {
        return kind == Kind.ARRAY;
    }

    Json encode() {
        Json json = Json.object().with("kind", kind.label());
        if (keyField != null) {
            json.with("keyField", keyField);
        }
        if (idMember != null) {
            json.with("idMember", idMember);
        }
        return json.with("style", style.encode());
    }

    public static Shape decode(Json json) {
        Json keyField = json.get("keyField");
        Json idMember = json.get("idMember");
        return new Shape(
                Kind.valueOf(json.require("kind").text().toUpperCase(Locale.ROOT)),
                keyField == null ? null : keyField.text(),
                idMember == null ? null : idMember.text(),
                Style.decode(json.require("style")));
    }
}
