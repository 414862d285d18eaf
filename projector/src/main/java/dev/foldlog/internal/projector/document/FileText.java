package dev.foldlog.internal.projector.document;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.advice.Advice;
import dev.foldlog.internal.format.json.SourceText;
import dev.foldlog.internal.format.style.Format;
import dev.foldlog.internal.projector.adopt.AdoptOptions;
import dev.foldlog.internal.projector.state.Changes;
import dev.foldlog.internal.projector.state.View;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Converts between the whole text of a file and a store. {@link FileSyntax} has what differs between formats. */
public final class FileText {

    private FileText() {}

    /** Emits the events that start a log, or refuses the text. Null stands for a file that is missing. */
    public static void adopt(Path file, byte @Nullable [] text, AdoptOptions options, Changes out) {
        try {
            FileSyntax.of(options.formatOf(file)).adopt(file.toString(), text, options, out);
        } catch (InvalidInputException e) {
            if (e.getCause() instanceof SourceText.Droppable) {
                String advice = "remove it, or " + Advice.DROP_COMMENTS + ", which keeps the original";
                throw new InvalidInputException(e.getMessage() + ", which a write would lose; " + advice, e);
            }
            throw e;
        }
    }

    /** Returns a file's data as compact JSON, without any comments. TDL gives an object with an array for each tag. */
    public static byte[] data(String source, byte[] text, Format format) {
        if (SourceText.isBlank(text)) {
            throw new InvalidInputException(source + " is empty");
        }
        return FileSyntax.of(format).data(source, text);
    }

    /** Writes the document in the file's own bytes. */
    public static void write(View view, OutputStream out) throws IOException {
        write(view, view.layout().envelope().format(), out);
    }

    /** Returns whether the document's text starts with {@code start}, and has more on the line where that ends. */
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
            FileSyntax.of(format).write(view, out);
        } else {
            FileSyntax.of(format).convert(view, out);
        }
    }
}
