package dev.foldlog.internal.writer.operation;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonValidator;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import dev.foldlog.internal.writer.edit.UnknownRow;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The record that an operation is about, and the condition that the record must meet.
 *
 * @param ifVersion the version that the record must have; 0 if it must not exist, or {@link #ANY} for no condition
 * @param force whether collections inside the record may be replaced or removed
 */
public record Target(Pointer collection, String key, long ifVersion, boolean force) {
    public static final long ANY = -1;

    public Target {
        Limits.checkText("the key", key);
    }

    public Target(Pointer collection, String key) {
        this(collection, key, ANY, false);
    }

    /** Checks a version that a user gave. */
    public static long version(long version) {
        if (version < 0) {
            throw new InvalidInputException("a version cannot be negative");
        }
        return version;
    }

    /** Refuses a put or a delete if its condition fails, or if its key is really a row's id: see {@link UnknownRow}. */
    void check(Document document) {
        UnknownRow unknown = UnknownRow.of(document, collection, key);
        // An erasure, which is forced, may name a deleted row by its old key. That is no mistake, even if another row
        // has the same text as its id.
        if (unknown != null && !(force && unknown.wasCounted())) {
            unknown.refuseIfId();
        }
        checkVersion(document);
    }

    void checkVersion(Document document) {
        if (ifVersion != ANY && !document.isAt(collection, key, ifVersion)) {
            long version = document.version(collection, key);
            String existing = ifVersion == 0 ? " already exists, at version " : " is at version ";
            String found = version == 0 ? " does not exist" : existing + version;
            String expected = ifVersion == 0 ? "" : ", but version " + ifVersion + " was expected";
            throw new ConflictException(describe() + found + expected, OptionalLong.of(ifVersion), version);
        }
    }

    DocumentEditor.Reach reach(DocumentEditor.Reach unforced) {
        return force ? DocumentEditor.Reach.FORCE : unforced;
    }

    @Nullable
    Json read(Document document) {
        checkVersion(document);
        Entry entry = document.get(collection, key);
        UnknownRow unknown = entry == null ? UnknownRow.of(document, collection, key) : null;
        if (unknown != null) {
            throw new NotFoundException(unknown.explanation());
        }
        return entry == null ? null : Json.of(entry.value());
    }

    /** Stores an edited value. The value is checked again, because the edit may have nested it too deeply. */
    void write(Cause cause, DocumentEditor document, Json edited, DocumentEditor.Reach unforced) {
        byte[] value = edited.toBytes();
        JsonValidator.check("the result", value, 0, value.length, Limits.NESTING);
        document.put(cause, collection, key, value, reach(unforced));
    }

    public NotFoundException notFound() {
        return new NotFoundException("there is no record " + describe());
    }

    String describe() {
        return collection.describeRecord(key);
    }
}
