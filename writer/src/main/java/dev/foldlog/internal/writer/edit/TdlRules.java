package dev.foldlog.internal.writer.edit;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.tdl.TdlRecord;
import dev.foldlog.internal.projector.layout.KeyField;
import org.jspecify.annotations.Nullable;

/** The rules that a record must meet in a TDL store, beyond those for JSON. */
final class TdlRules {
    private TdlRules() {}

    /**
     * Checks a record, fills in its key attribute, and returns the value to store. TDL takes several spellings for the
     * same key, and a record that exists keeps the spelling that it has.
     */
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
