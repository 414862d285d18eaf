package dev.foldlog.internal.writer.edit;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.tdl.TdlRecord;
import dev.foldlog.internal.projector.document.KeyField;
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
}
