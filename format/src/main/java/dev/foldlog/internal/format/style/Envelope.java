package dev.foldlog.internal.format.style;

import dev.foldlog.internal.format.json.Json;
import java.util.Locale;

/**
 * The properties of a file as a whole: its format, and the text around its data.
 *
 * @param prefix what comes before the data: a byte order mark, white space
 * @param suffix what comes after it, such as the final newline
 * @param blank whether the file held nothing but its prefix when it was first read. It is then written that way until
 *     it gets some data.
 */
public record Envelope(Format format, String prefix, String suffix, boolean blank) {
    public Json encode() {
        return Json.object()
                .with("format", format.label())
                .with("prefix", prefix)
                .with("suffix", suffix)
                .with("blank", blank);
    }

    public static Envelope decode(Json json) {
        return new Envelope(
                Format.valueOf(json.require("format").text().toUpperCase(Locale.ROOT)),
                json.require("prefix").text(),
                json.require("suffix").text(),
                json.require("blank").isTrue());
    }
}
