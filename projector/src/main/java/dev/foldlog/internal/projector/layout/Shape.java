package dev.foldlog.internal.projector.layout;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.style.Style;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What kind of container a collection is.
 *
 * @param keyField the field of each item that holds its key; null in an object, and in an array with generated keys
 * @param idMember if this object is an item of a keyed array, the member that holds its key there. That member must not
 *     change.
 */
public record Shape(
        Container kind, @Nullable String keyField, @Nullable String idMember, Style style) {
    /** The container's syntax. */
    public enum Container {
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
        return kind == Container.ARRAY;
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
        return new Shape(
                Container.valueOf(json.require("kind").text().toUpperCase(Locale.ROOT)),
                textOrNull(json.get("keyField")),
                textOrNull(json.get("idMember")),
                Style.decode(json.require("style")));
    }

    private static @Nullable String textOrNull(@Nullable Json member) {
        return member == null ? null : member.text();
    }
}
