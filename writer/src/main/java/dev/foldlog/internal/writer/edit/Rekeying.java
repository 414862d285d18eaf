package dev.foldlog.internal.writer.edit;

import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.projector.adopt.AdoptOptions;
import dev.foldlog.internal.projector.adopt.Splitter;
import dev.foldlog.internal.projector.adopt.TdlAdoption;
import dev.foldlog.internal.projector.layout.Shape;
import dev.foldlog.internal.projector.render.JsonRenderer;
import dev.foldlog.internal.projector.render.TdlRenderer;
import dev.foldlog.internal.projector.state.Draft;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;

/** Gives an array another key field: renders it as text, deletes its records, and splits the text again. */
final class Rekeying {
    private Rekeying() {}

    static void apply(Draft draft, String pointer, String field, AdoptOptions.Duplicates duplicates) {
        if (draft.layout().isTdl()) {
            applyToTdl(draft, pointer, field, duplicates);
            return;
        }
        Shape shape = draft.layout().requireShape(pointer);
        byte[] text = JsonRenderer.spelledCollection(draft, pointer);
        new RecordWriter(draft, Cause.REKEY, DocumentEditor.Reach.FORCE).drop(pointer);
        AdoptOptions options = new AdoptOptions(Map.of(pointer, field), duplicates);
        String source = Pointer.describe(pointer) + " (counting its opening bracket as line 1)";
        new Splitter(source, text, options, Cause.REKEY, draft).split(pointer, 0, text.length, shape.style(), null);
    }

    /**
     * Renders and splits the whole document, because TDL has one order across all tags, which re-adding the records of
     * one tag alone would lose.
     */
    private static void applyToTdl(Draft draft, String pointer, String attribute, AdoptOptions.Duplicates duplicates) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try {
            TdlRenderer.file(draft, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Map<String, String> keyFields = new HashMap<>(Map.of(pointer, attribute));
        for (String other : draft.pointers()) {
            String keyField = draft.layout().requireShape(other).keyField();
            if (keyField != null) {
                keyFields.putIfAbsent(other, keyField);
            }
        }
        RecordWriter writer = new RecordWriter(draft, Cause.REKEY, DocumentEditor.Reach.FORCE);
        draft.all("").forEach(tag -> writer.delete("", tag.key()));
        new TdlAdoption("the document", text.toByteArray(), new AdoptOptions(keyFields, duplicates))
                .adopt(Cause.REKEY, draft);
    }
}
