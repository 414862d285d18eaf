package dev.foldlog.internal.projector.adopt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonComments;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.JsonValidator;
import dev.foldlog.internal.format.json.SourceText;
import dev.foldlog.internal.format.style.Envelope;
import dev.foldlog.internal.format.style.Format;
import dev.foldlog.internal.format.style.Style;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.state.Changes;
import org.jspecify.annotations.Nullable;

/** Turns a whole JSON file into the events that start its log. */
public final class JsonAdoption {

    private JsonAdoption() {}

    /** Checks a saved JSON text and returns it, or a copy without its comments and trailing commas if it has any. */
    public static byte[] plainJson(String source, byte[] text) {
        try {
            check(source, text, 2 * Limits.NESTING);
            return text;
        } catch (InvalidInputException e) {
            if (!(e.getCause() instanceof SourceText.Droppable)) {
                throw e;
            }
            check(source, JsonComments.blank(text), 2 * Limits.NESTING);
            byte[] plain = JsonComments.drop(text);
            if (SourceText.isBlank(plain)) {
                throw new InvalidInputException(source + " holds only comments", e);
            }
            return plain;
        }
    }

    /** Refuses what is not a JSON object or array. An empty file passes. */
    private static void check(String source, byte[] text, int maxDepth) {
        int start = JsonText.skipSpace(text, SourceText.afterByteOrderMark(text));
        if (start < text.length) {
            JsonValidator.check(source, text, start, text.length, maxDepth);
            if (!JsonText.isContainer(text[start])) {
                throw new InvalidInputException(source + " holds "
                        + Json.of(JsonText.compact(text, start, text.length)).kind()
                        + ", but a store needs an object or an array");
            }
        }
    }

    /** Returns what a missing file starts as. */
    private static byte[] initialText(AdoptOptions options) {
        return (options.keyFields().containsKey("") ? "[]\n" : "{}\n").getBytes(UTF_8);
    }

    /** Emits the events for a file, or refuses its text. A null {@code file} stands for one that is missing. */
    public static void adopt(String source, byte @Nullable [] file, AdoptOptions options, Changes out) {
        byte[] text = file == null ? initialText(options) : options.dropComments() ? JsonComments.drop(file) : file;
        check(source, text, Limits.NESTING);
        int start = JsonText.skipSpace(text, SourceText.afterByteOrderMark(text));
        boolean blank = start == text.length;
        byte[] data = blank ? initialText(options) : text;
        int end = data.length;
        while (JsonText.isSpace(data[end - 1])) {
            end--;
        }
        String prefix = new String(text, 0, start, UTF_8);
        String suffix = new String(data, end, data.length - end, UTF_8);
        String lineEnd = (prefix + suffix).contains("\r\n") ? "\r\n" : "\n";
        out.add(Layout.setEnvelope(Cause.ADOPT, new Envelope(Format.JSON, prefix, blank ? lineEnd : suffix, blank)));
        options.keyFields().forEach((pointer, field) -> out.add(Layout.planKeyField(Cause.ADOPT, pointer, field)));
        new Splitter(source, data, options, Cause.ADOPT, out)
                .split("", blank ? 0 : start, end, Style.standard(lineEnd), null);
    }
}
