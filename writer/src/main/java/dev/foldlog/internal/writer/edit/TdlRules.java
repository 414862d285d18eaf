package dev.foldlog.internal.writer.edit;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.tdl.TdlRecord;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.projector.document.AdoptOptions;
import dev.foldlog.internal.projector.document.KeyField;
import dev.foldlog.internal.projector.document.TdlAdoption;
import dev.foldlog.internal.projector.document.TdlRenderer;
import dev.foldlog.internal.projector.state.Draft;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a TDL store asks of reads and writes beyond what JSON does. */
final class TdlRules {
    private TdlRules() {}

    /** Returns the value to store. Of several spellings of one key, the first stays. */
    static byte[] admit(String tag, @Nullable String attribute, String key, byte[] value, byte @Nullable [] old) {
        Json record = TdlRecord.admit(tag, Json.of(value));
        if (attribute == null) {
            return record.toBytes();
        }
        Json given = record.get(attribute);
        if (given != null && !TdlRecord.key(attribute, given.text()).equals(TdlRecord.key(attribute, key))) {
            throw KeyField.contradiction(attribute, given, key);
        }
        Json spelling = old != null ? Json.of(old).require(attribute) : given != null ? given : Json.string(key);
        Json keyed = given != null ? record : Json.object().with(attribute, spelling);
        keyed.members().putAll(record.members());
        return TdlRecord.admit(tag, keyed.with(attribute, spelling)).toBytes();
    }

    /** Adopts the store's own text again under another key, since one tag's records cannot move without the others. */
    static void rekey(Draft draft, String pointer, String attribute, AdoptOptions.Duplicates duplicates) {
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
