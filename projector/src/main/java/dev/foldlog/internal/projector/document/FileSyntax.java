package dev.foldlog.internal.projector.document;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.SourceText;
import dev.foldlog.internal.format.style.Format;
import dev.foldlog.internal.format.tdl.TdlData;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.projector.adopt.AdoptOptions;
import dev.foldlog.internal.projector.adopt.JsonAdoption;
import dev.foldlog.internal.projector.adopt.TdlAdoption;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.render.JsonRenderer;
import dev.foldlog.internal.projector.render.TdlRenderer;
import dev.foldlog.internal.projector.state.Changes;
import dev.foldlog.internal.projector.state.View;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Pairs each {@link Format} with the code that reads and writes it.
 *
 * <p>To add a format, give it a constant in {@link Format} and one here, with an adoption in the package {@code adopt}
 * and a renderer in {@code render}. A format that cannot hold every JSON document also needs rules for writes, which
 * for TDL are found by the uses of {@link Layout#isTdl}.
 */
enum FileSyntax {
    JSON {
        @Override
        void adopt(String source, byte @Nullable [] text, AdoptOptions options, Changes out) {
            JsonAdoption.adopt(source, text, options, out);
        }

        @Override
        byte[] data(String source, byte[] text) {
            byte[] json = JsonAdoption.plainJson(source, text);
            return JsonText.compact(json, SourceText.afterByteOrderMark(json), json.length);
        }

        @Override
        void write(View view, OutputStream out) throws IOException {
            JsonRenderer.file(view, out);
        }

        @Override
        void convert(View view, OutputStream out) throws IOException {
            JsonRenderer.converted(view, out);
        }
    },
    TDL {
        @Override
        void adopt(String source, byte @Nullable [] text, AdoptOptions options, Changes out) {
            new TdlAdoption(source, requireNonNullElse(text, new byte[0]), options).adopt(Cause.ADOPT, out);
        }

        @Override
        byte[] data(String source, byte[] text) {
            return TdlData.toJson(source, text);
        }

        @Override
        void write(View view, OutputStream out) throws IOException {
            TdlRenderer.file(view, out);
        }

        @Override
        void convert(View view, OutputStream out) throws IOException {
            TdlRenderer.converted(view, out);
        }
    };

    static FileSyntax of(Format format) {
        return switch (format) {
            case JSON -> JSON;
            case TDL -> TDL;
        };
    }

    /** Emits the events that start a log, or refuses the text. A null text stands for a file that is missing. */
    abstract void adopt(String source, byte @Nullable [] text, AdoptOptions options, Changes out);

    /** Returns the data of a text that is not blank, as compact JSON. */
    abstract byte[] data(String source, byte[] text);

    /** Writes a document that has this format, in its own spelling. */
    abstract void write(View view, OutputStream out) throws IOException;

    /** Writes a document that has another format in this one, or refuses what this one cannot hold. */
    abstract void convert(View view, OutputStream out) throws IOException;
}
