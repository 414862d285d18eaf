package dev.foldlog.internal.format.style;

import dev.foldlog.internal.format.json.Json;

/**
 * The white space of one container.
 *
 * <pre>
 * { open "a" colon VALUE , separator "b" colon VALUE close }      or      { empty }
 * </pre>
 *
 * @param colon the colon after a member's name, with the white space around it
 * @param values how each value is laid out inside
 */
public record Style(String open, String separator, String close, String empty, String colon, ValueStyle values) {
    /** Returns the style of a file that gives no hint: two spaces. */
    public static Style standard(String lineEnd) {
        return inside(ValueStyle.expanded(lineEnd, "  ", ": "), false);
    }

    /** Returns the style of a new container among this one's values. */
    public Style nested(boolean array) {
        // Even where each value is kept on one line, a new container gets a line for each of its items.
        boolean lines = ValueStyle.breaksLine(separator) && !values.isExpanded();
        return inside(
                lines ? ValueStyle.expanded(ValueStyle.lastLine(separator), values.unit(), values.colon()) : values,
                array);
    }

    public Style withClose(String newClose) {
        return new Style(open, separator, newClose, empty, colon, values);
    }

    public Style withEmpty(String newEmpty) {
        return new Style(open, separator, close, newEmpty, colon, values);
    }

    private static Style inside(ValueStyle outer, boolean array) {
        if (!outer.isExpanded()) {
            String pad = array ? "" : outer.pad();
            return new Style(pad, outer.comma(), pad, "", outer.colon(), outer);
        }
        String line = outer.lineStart() + outer.unit();
        ValueStyle inner = ValueStyle.expanded(line, outer.unit(), outer.colon());
        return new Style(line, line, outer.lineStart(), "", outer.colon(), inner);
    }

    public Json encode() {
        return Json.object()
                .with("open", open)
                .with("separator", separator)
                .with("close", close)
                .with("empty", empty)
                .with("colon", colon)
                .with("values", values.encode());
    }

    public static Style decode(Json json) {
        return new Style(
                json.require("open").text(),
                json.require("separator").text(),
                json.require("close").text(),
                json.require("empty").text(),
                json.require("colon").text(),
                ValueStyle.decode(json.require("values")));
    }
}
