package dev.foldlog.internal.merge;

import dev.foldlog.internal.document.Document;
import dev.foldlog.internal.entry.Entry;
import dev.foldlog.internal.json.Json;
import dev.foldlog.internal.json.Pointer;
import dev.foldlog.internal.operation.Operation;
import dev.foldlog.internal.operation.Result;
import dev.foldlog.internal.state.View;
import dev.foldlog.internal.transaction.Event;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * What an outside edit wanted of one record and did not get. They are kept in a hidden collection until someone decides.
 *
 * @param published the record in the file that was published last before the edit
 * @param edited the record in the edited file, or null if that lacks it
 * @param kept the name of the edited file's copy in {@code kept/}
 */
public record OpenConflict(
        Pointer collection,
        String key,
        String reason,
        byte @Nullable [] published,
        byte @Nullable [] edited,
        String kept) {
    public static final String COLLECTION = "$conflicts";

    public static Stream<OpenConflict> all(View view) {
        return StreamSupport.stream(view.all(COLLECTION).spliterator(), false).map(OpenConflict::decode);
    }

    private static OpenConflict decode(Entry entry) {
        Json json = Json.of(entry.value());
        Json published = json.get("published");
        Json edited = json.get("edited");
        return new OpenConflict(
                Pointer.parse(json.require("collection").text()),
                json.require("key").text(),
                json.require("reason").text(),
                published == null ? null : published.toBytes(),
                edited == null ? null : edited.toBytes(),
                json.require("kept").text());
    }

    /** Returns the record as the store has it. */
    public byte @Nullable [] current(Document document) {
        return new EditedRecord(collection, key, published, edited).valueIn(document);
    }

    /** Returns the record as it would be with the edit accepted, or null if it would be deleted. */
    public byte @Nullable [] wanted(Document document) {
        return edited == null ? null : ThreeWay.editWins(published, edited, current(document));
    }

    /** Returns the operation that closes this, and with {@code accept} first gives the edit its way. */
    public Operation settle(boolean accept) {
        return (document, nowMillis) -> {
            if (document.view().get(COLLECTION, id()) == null) {
                return Result.MISSING;
            }
            if (accept) {
                write("accept", document, collection, key, wanted(document));
            }
            document.add(Event.delete(accept ? "accept" : "dismiss", COLLECTION, id()));
            return Result.DONE;
        };
    }

    Event event() {
        Json json = Json.object()
                .with("collection", collection.text())
                .with("key", key)
                .with("reason", reason)
                .with("kept", kept);
        if (edited != null) {
            json.with("edited", Json.of(edited));
            if (published != null) {
                json.with("published", Json.of(published));
            }
        }
        return Event.put(OutsideEdit.OP, COLLECTION, id(), json.toBytes());
    }

    static void write(String op, Document document, Pointer collection, String key, byte @Nullable [] value) {
        if (value == null) {
            document.delete(op, collection, key, Document.Reach.FORCE);
        } else {
            document.put(op, collection, key, value, Document.Reach.FORCE);
        }
    }

    private String id() {
        return Pointer.child(collection.text(), key);
    }
}
