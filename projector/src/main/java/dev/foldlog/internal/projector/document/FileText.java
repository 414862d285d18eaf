package dev.foldlog.internal.projector.document;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonComments;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.SourceText;
import dev.foldlog.internal.format.style.Format;
import dev.foldlog.internal.format.style.ValueStyle;
import dev.foldlog.internal.format.tdl.TdlReader;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.projector.state.Changes;
import dev.foldlog.internal.projector.state.View;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Between a file's bytes and a store, in either format. */
public final class FileText {

    private FileText() {}

    /** Emits the events that start a log, or refuses the text. Null stands for a file that is missing. */
    public static void adopt(Path file, byte @Nullable [] text, AdoptOptions options, Changes out) {
        String source = file.toString();
        try {
            if (options.formatOf(file) == Format.TDL) {
                new TdlAdoption(source, requireNonNullElse(text, new byte[0]), options).adopt(Cause.ADOPT, out);
            } else {
                byte[] json = text == null
                        ? JsonAdoption.initialText(options)
                        : options.dropComments() ? JsonComments.drop(text) : text;
                JsonAdoption.check(source, json, Limits.NESTING);
                JsonAdoption.adopt(source, json, options, out);
            }
        } catch (InvalidInputException e) {
            throw e.getCause() instanceof SourceText.Droppable
                    ? new InvalidInputException(
                            e.getMessage() + ", which a write would lose; remove it, or run `foldlog init " + file
                                    + " --drop-comments`, which keeps the original",
                            e)
                    : e;
        }
    }

    /** Checks a saved JSON text, and returns it; or a copy without its comments and trailing commas, if it has any. */
    public static byte[] plainJson(String source, byte[] text) {
        try {
            JsonAdoption.check(source, text, 2 * Limits.NESTING);
            return text;
        } catch (InvalidInputException e) {
            if (!(e.getCause() instanceof SourceText.Droppable)) {
                throw e;
            }
            JsonAdoption.check(source, JsonComments.blank(text), 2 * Limits.NESTING);
            byte[] plain = JsonComments.drop(text);
            if (SourceText.isBlank(plain)) {
                throw new InvalidInputException(source + " holds only comments", e);
            }
            return plain;
        }
    }

    /** Returns a file's data as compact JSON, without any comments. TDL gives an object with an array for each tag. */
    public static byte[] data(String source, byte[] text, Format format) {
        if (SourceText.isBlank(text)) {
            throw new InvalidInputException(source + " is empty");
        }
        if (format == Format.JSON) {
            byte[] json = plainJson(source, text);
            return JsonText.compact(json, SourceText.afterByteOrderMark(json), json.length);
        }
        TdlReader.checkText(source, text);
        // Measuring first costs a second parse, and spares two more copies of a large file.
        Map<String, Integer> offsets = new LinkedHashMap<>();
        forEachCommand(source, text, (tag, record) -> offsets.merge(tag, record.length + 1, Integer::sum));
        ByteSink out = new ByteSink(offsets.entrySet().stream()
                                .mapToInt(tag -> Json.string(tag.getKey()).toBytes().length + tag.getValue() + 3)
                                .sum()
                        + (offsets.isEmpty() ? 2 : 1))
                .put('{');
        offsets.replaceAll((tag, length) -> {
            int offset = JsonText.quote(tag, out.putAscii(out.size() > 1 ? "," : ""))
                    .put(':')
                    .size();
            out.truncate(offset + length);
            out.put(']');
            return offset;
        });
        byte[] data = out.put('}').finish();
        forEachCommand(source, text, (tag, record) -> {
            int offset = offsets.merge(tag, record.length + 1, Integer::sum) - record.length - 1;
            data[offset] = (byte) (data[offset - 1] == ':' ? '[' : ',');
            System.arraycopy(record, 0, data, offset + 1, record.length);
        });
        return data;
    }

    private static void forEachCommand(String source, byte[] text, BiConsumer<String, byte[]> action) {
        TdlReader reader = new TdlReader(source, text, SourceText.afterByteOrderMark(text), true);
        for (TdlReader.Command command = reader.next(); command != null; command = reader.next()) {
            action.accept(command.tag(), command.record().toBytes());
        }
    }

    /** Writes the document in the file's own bytes. */
    public static void write(View view, OutputStream out) throws IOException {
        if (view.layout().isTdl()) {
            TdlRenderer.file(view, out);
        } else {
            JsonRenderer.file(view, out);
        }
    }

    /** Returns whether the document's text starts with {@code start}, and goes on in the same line. */
    public static boolean continuesLineOf(View view, byte[] start) {
        if (start.length == 0 || start[start.length - 1] == '\n') {
            return false;
        }
        boolean[] continues = {false};
        try {
            write(view, new OutputStream() {
                private long at;
                private boolean same = true;

                @Override
                public void write(int next) {
                    continues[0] |= same && at == start.length && next != '\n' && next != '\r';
                    same &= at < start.length && start[(int) at++] == (byte) next;
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return continues[0];
    }

    /** Writes the document in a format that may not be its own. */
    public static void write(View view, Format format, OutputStream out) throws IOException {
        if (format == view.layout().envelope().format()) {
            write(view, out);
        } else if (format == Format.TDL) {
            TdlRenderer.converted(view, out);
        } else {
            ByteSink json = new ByteSink(1024);
            ValueStyle.expanded("\n", "  ", ": ").format(JsonRenderer.compact(view, ""), json);
            json.put('\n').drain(out);
        }
    }
}
