package dev.foldlog.internal.format.style;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonText;

/**
 * How a value is laid out: expanded, with a line for each item, or on one line.
 *
 * @param lineStart the line end and indent before an expanded value's closing bracket; empty for one line
 * @param unit one level of indent
 * @param comma what follows a comma on one line
 * @param pad what stands just inside an object's braces on one line
 */
public record ValueStyle(String lineStart, String unit, String colon, String comma, String pad) {
    public static ValueStyle expanded(String lineStart, String unit, String colon) {
        return new ValueStyle(lineStart, unit, colon, "", "");
    }

    static boolean breaksLine(String space) {
        return space.indexOf('\n') >= 0 || space.indexOf('\r') >= 0;
    }

    /** Returns the last line end of some white space, with the indent after it. */
    static String lastLine(String space) {
        int lineEnd = Math.max(space.lastIndexOf('\n'), space.lastIndexOf('\r'));
        return space.substring(Math.max(0, space.startsWith("\r\n", lineEnd - 1) ? lineEnd - 1 : lineEnd));
    }

    boolean isExpanded() {
        return !lineStart.isEmpty();
    }

    /** Lays out compact JSON. Only white space is added. */
    public void format(byte[] compact, ByteSink out) {
        if (!JsonText.isContainer(compact[0])
                || (!isExpanded() && colon.length() == 1 && comma.isEmpty() && pad.isEmpty())) {
            out.put(compact);
            return;
        }
        int depth = 0;
        int run = 0;
        for (int at = 0; at < compact.length; at++) {
            byte character = compact[at];
            switch (character) {
                case '"' -> at = JsonText.endOfString(compact, at) - 1;
                case ':' -> {
                    out.put(compact, run, at).putAscii(colon);
                    run = at + 1;
                }
                case ',' -> {
                    gap(out.put(compact, run, at + 1), depth, comma);
                    run = at + 1;
                }
                case '{', '[' -> {
                    if (compact[at + 1] == '}' || compact[at + 1] == ']') {
                        at++;
                    } else {
                        gap(out.put(compact, run, at + 1), ++depth, character == '{' ? pad : "");
                        run = at + 1;
                    }
                }
                case '}', ']' -> {
                    gap(out.put(compact, run, at), --depth, character == '}' ? pad : "");
                    run = at;
                }
                default -> {}
            }
        }
        out.put(compact, run, compact.length);
    }

    private void gap(ByteSink out, int depth, String onOneLine) {
        if (!isExpanded()) {
            out.putAscii(onOneLine);
            return;
        }
        out.putAscii(lineStart);
        for (int level = 0; level < depth; level++) {
            out.putAscii(unit);
        }
    }

    Json encode() {
        return Json.object()
                .with("lineStart", lineStart)
                .with("unit", unit)
                .with("colon", colon)
                .with("comma", comma)
                .with("pad", pad);
    }

    static ValueStyle decode(Json json) {
        return new ValueStyle(
                json.require("lineStart").text(),
                json.require("unit").text(),
                json.require("colon").text(),
                json.require("comma").text(),
                json.require("pad").text());
    }
}
