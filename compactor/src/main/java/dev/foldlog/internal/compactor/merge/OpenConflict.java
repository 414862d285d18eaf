package dev.foldlog.internal.compactor.merge;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.projector.order.Place;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Result;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * The changes of an outside edit that were held back for one record. Conflicts stay in a hidden collection until
 * someone accepts or dismisses them.
 *
 * @param published the record as the file showed it before the edit
 * @param edited that record with the changes that were held back, or null for a deletion
 * @param isNewRow whether the record has no key yet, so that {@code key} only names the conflict
 * @param place where the edit put the record, if that was held back too
 * @param kept the name of the edited file's copy in {@code kept/}
 */
public record OpenConflict(
        Pointer collection,
        String key,
        String reason,
        byte @Nullable [] published,
        byte @Nullable [] edited,
        boolean isNewRow,
        @Nullable Place place,
        String kept) {
    private static final int MOST_NAMED = 3;
    private static final String CONFLICTS = Hidden.CONFLICTS.collection();

    public static Stream<OpenConflict> all(View view) {
        return since(view, 0);
    }

    /** Returns the conflicts that were listed after a seq. */
    public static Stream<OpenConflict> since(View view, long seq) {
        return view.changedAt(CONFLICTS) <= seq
                ? Stream.empty()
                : StreamSupport.stream(view.all(CONFLICTS).spliterator(), false)
                        .filter(entry -> entry.version() > seq)
                        .map(OpenConflict::decode);
    }

    /**
     * Returns a warning that names the conflicts listed after a seq, with their reasons and the commands that accept
     * them; or nothing if there are none.
     */
    public static Optional<String> warningSince(View view, long seq, Path file) {
        long count = since(view, seq).count();
        if (count == 0) {
            return Optional.empty();
        }
        String named = since(view, seq)
                .limit(MOST_NAMED)
                .map(conflict -> conflict.describe() + " is held back (" + conflict.reason() + "); to accept it, run `"
                        + conflict.acceptCommand(file) + "`")
                .collect(Collectors.joining("; "));
        return Optional.of(file + " was edited, and " + named
                + (count <= MOST_NAMED
                        ? ""
                        : "; so are " + (count - MOST_NAMED) + " more, which `foldlog conflicts "
                                + ShellWords.quote(file.toString()) + "` lists, and with --accept accepts")
                + ". With `foldlog edit`, or after `foldlog init --hand-edits`, no edit is taken for an old copy");
    }

    static String nameOfRow(byte[] row) {
        return "row-" + HexFormat.of().toHexDigits(Digests.crc(row, 0, row.length));
    }

    private static OpenConflict decode(Entry entry) {
        Json json = Json.of(entry.value());
        Json published = json.get("published");
        Json edited = json.get("edited");
        Json place = json.get("place");
        return new OpenConflict(
                Pointer.stored(json.require("collection").text()),
                json.require("key").text(),
                json.require("reason").text(),
                published == null ? null : published.toBytes(),
                edited == null ? null : edited.toBytes(),
                json.get("newRow") != null,
                place == null ? null : Place.decode(place),
                json.require("kept").text());
    }

    /** Returns the fields that were held back, as JSON Pointers; none if it is about the whole record or its place. */
    public List<String> fields() {
        return RecordFields.differing(published, edited).stream()
                .filter(path -> !path.isRoot())
                .map(Pointer::text)
                .toList();
    }

    /** Returns the words for what was held back, such as {@code the deletion of "9" in "tasks"}. */
    public String describe() {
        List<String> fields = fields();
        String record = collection.describeRecord(key);
        if (!fields.isEmpty()) {
            return "the change to "
                    + fields.stream().limit(3).map(JsonText::quoted).collect(Collectors.joining(", "))
                    + (fields.size() > 3 ? " and more" : "") + " of " + record;
        }
        return (edited == null
                        ? "the deletion of "
                        : published == null
                                ? "the addition of "
                                : Arrays.equals(published, edited) ? "the move of " : "the change to ")
                + record;
    }

    /** Returns the shell command that accepts this conflict. */
    public String acceptCommand(Path file) {
        return "foldlog conflicts " + ShellWords.quote(file.toString()) + " --collection="
                + ShellWords.quote(Pointer.collectionName(collection.text())) + " --accept "
                + (key.startsWith("-") ? "-- " : "") + ShellWords.quote(key);
    }

    /** Returns the record as the store has it. */
    public byte @Nullable [] current(Document document) {
        return isNewRow ? null : read(document, collection, key);
    }

    /** Returns a record's value, or null if the record or its collection is not there. */
    static byte @Nullable [] read(Document document, Pointer collection, String key) {
        try {
            Entry entry = document.get(collection, key);
            return entry == null ? null : entry.value();
        } catch (InvalidInputException noCollectionNow) {
            return null;
        }
    }

    /** Returns the record as it would be with the edit accepted, or null if it would be deleted. */
    public byte @Nullable [] wanted(Document document) {
        return edited == null ? null : ThreeWay.editWins(published, edited, current(document));
    }

    /** Returns the operation that closes this conflict. With {@code accept}, it first applies what was held back. */
    public Operation settle(boolean accept) {
        return (document, nowMillis) -> {
            if (document.view().get(CONFLICTS, id()) == null) {
                return new Result.Absent();
            }
            if (accept) {
                accept(document);
            }
            document.add(Event.delete(accept ? Cause.ACCEPT : Cause.DISMISS, CONFLICTS, id()));
            return new Result.Done();
        };
    }

    private void accept(DocumentEditor document) {
        byte[] wanted = wanted(document);
        String written = isNewRow ? document.append(Cause.ACCEPT, collection, requireNonNull(wanted)) : key;
        if (!isNewRow && (wanted == null || !Arrays.equals(wanted, current(document)))) {
            write(Cause.ACCEPT, document, collection, key, wanted);
        }
        if (place != null && wanted != null) {
            document.move(collection.text(), document.storedKey(collection.text(), written), place);
        }
    }

    /**
     * Lists this conflict. If the record has an earlier one, this replaces it, but keeps the earlier one's other
     * fields.
     */
    void addTo(DocumentEditor document) {
        Entry entry = document.view().get(CONFLICTS, id());
        OpenConflict earlier = entry == null ? null : decode(entry);
        List<Pointer> others = earlier == null || published == null || edited == null
                ? List.of()
                : earlier.fields().stream()
                        .filter(field -> !fields().contains(field))
                        .map(Pointer::parse)
                        .toList();
        byte[] before = earlier == null ? published : RecordFields.copy(others, earlier.published, published);
        byte[] after = earlier == null ? edited : RecordFields.copy(others, earlier.edited, edited);
        Json json = Json.object()
                .with("collection", collection.text())
                .with("key", key)
                .with("reason", others.isEmpty() ? reason : reason + "; other fields are from an earlier edit")
                .with("kept", kept);
        if (after != null) {
            json.with("edited", Json.of(after));
            if (before != null) {
                json.with("published", Json.of(before));
            }
        }
        if (isNewRow) {
            json.with("newRow", true);
        }
        if (place != null) {
            json.with("place", place.encode());
        }
        document.add(Event.put(Cause.EDIT, CONFLICTS, id(), json.toBytes()));
    }

    static void write(Cause cause, DocumentEditor document, Pointer collection, String key, byte @Nullable [] value) {
        if (value == null) {
            document.delete(cause, collection, key, DocumentEditor.Reach.FORCE);
        } else {
            document.put(cause, collection, key, value, DocumentEditor.Reach.FORCE);
        }
    }

    private String id() {
        return Pointer.child(collection.text(), key);
    }
}
