package dev.foldlog.internal.compactor.merge;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonEquality;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.layout.Shape;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Result;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Carries out the ruling on one record of a save. It runs under the append lock, and so meets the writes that the file
 * has not shown yet. If one of those changed the same field, the log's value stays, and the saved value is listed as a
 * conflict.
 */
final class RecordMerge implements Operation {
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");

    private final HoldBackRules.Ruling ruling;
    private final EditedRecord record;
    private final Pointer collection;
    private final SaveAuthor author;
    private final String kept;

    RecordMerge(HoldBackRules.Ruling ruling, SaveAuthor author, String kept) {
        this.ruling = ruling;
        this.record = ruling.record();
        this.collection = Pointer.stored(record.pointer());
        this.author = author;
        this.kept = kept;
    }

    @Override
    public Result apply(DocumentEditor document, long nowMillis) {
        // The merge runs on a copy, so that nothing of it is logged if the document refuses it halfway.
        DocumentEditor trial = new DocumentEditor(document.view());
        try {
            decide(trial);
        } catch (InvalidInputException | NotFoundException e) {
            trial = new DocumentEditor(document.view());
            list(trial, Map.of(Pointer.ROOT, e.getMessage()), null);
        }
        trial.events().forEach(document::add);
        return new Result.Done();
    }

    @Override
    public int weightBytes() {
        return record.weightBytes();
    }

    private void decide(DocumentEditor document) {
        String key = record.key();
        boolean changesValue = !Arrays.equals(record.base(), record.edited());
        if (record.flaw() != null) {
            list(document, Map.of(Pointer.ROOT, record.flaw()), null);
        } else if ((document.view().layout().isTdl() ? document.create(collection) : document.find(collection))
                == null) {
            if (changesValue && record.saved() != null) {
                list(document, Map.of(Pointer.ROOT, "the log removed its collection meanwhile"), null);
            }
        } else if (key == null) {
            addRow(document);
        } else if (replacesChangedRow(document, key)) {
            // The conflict starts from the log's row, so that accepting it gives exactly the saved row.
            String reason = "the edit replaces this row, and the log changed it meanwhile";
            new OpenConflict(collection, key, reason, current(document, key), record.edited(), false, null, kept)
                    .addTo(document);
        } else {
            Map<Pointer, String> held = new LinkedHashMap<>(ruling.held());
            if (changesValue) {
                merge(document, key, held);
            } else {
                respell(document, key);
            }
            // If an addition was held back, any record under that key is the log's, and must not be moved.
            boolean placeable = ruling.moveHeld() == null && (record.shown() != null || held.isEmpty());
            if (record.move() != null && placeable && document.view().get(record.pointer(), key) != null) {
                document.move(record.pointer(), key, record.move().place());
            }
            if (!held.isEmpty() || ruling.moveHeld() != null) {
                list(document, held, ruling.moveHeld());
            }
        }
    }

    /** A field-by-field merge would put the log's write into what may be quite another row. */
    private boolean replacesChangedRow(DocumentEditor document, String key) {
        byte[] base = record.base();
        byte[] edited = record.edited();
        return record.replacesRow()
                && ValueHeuristics.losesAllText(requireNonNull(base), requireNonNull(edited))
                && !Arrays.equals(current(document, key), base)
                && !Arrays.equals(current(document, key), edited);
    }

    private void addRow(DocumentEditor document) {
        if (!ruling.held().isEmpty()) {
            list(document, ruling.held(), null);
            return;
        }
        boolean stillKeyless =
                document.view().layout().requireShape(record.pointer()).keyField() == null;
        String key = stillKeyless
                ? document.nextKey(Cause.EDIT, collection)
                : document.append(Cause.EDIT, collection, requireNonNull(record.edited()));
        if (stillKeyless) {
            write(document, key, record.edited());
        }
        if (record.move() != null) {
            document.move(record.pointer(), key, record.move().place());
        }
    }

    private void merge(DocumentEditor document, String key, Map<Pointer, String> held) {
        byte[] base = record.base();
        byte[] allowed = held.isEmpty() ? record.edited() : RecordFields.copy(held.keySet(), base, record.edited());
        byte[] current = current(document, key);
        byte[] merged = ThreeWay.currentWins(base, allowed, current, path -> {
            Json saved = RecordFields.at(path, RecordFields.tree(allowed));
            if (!JsonEquality.same(saved, RecordFields.at(path, RecordFields.tree(current)))) {
                held.put(
                        path,
                        base == null
                                ? "the log added a record with this key meanwhile"
                                : "the log changed it meanwhile");
            } else if (saved != null && !author.isGit() && isCounter(saved)) {
                held.put(path, "the log reached the same number meanwhile, so one of two increments may be missing");
            }
        });
        if (!Arrays.equals(merged, current)) {
            write(document, key, merged);
        }
    }

    private byte @Nullable [] current(DocumentEditor document, String key) {
        Entry shown = record.shown();
        if (record.wasCollection()
                && document.version(collection, key) == requireNonNull(shown).version()) {
            return EditedRecord.COLLECTION;
        }
        Entry now = document.get(collection, key);
        return now == null ? null : now.value();
    }

    private void respell(DocumentEditor document, String key) {
        Entry now = document.view().get(record.pointer(), key);
        byte[] spelled = requireNonNull(record.saved()).encode();
        if (now != null
                && Arrays.equals(EditedRecord.valueOf(now.value()), record.edited())
                && !Arrays.equals(now.value(), spelled)) {
            document.respell(record.move() == null ? Cause.RESPELL : Cause.MOVE, record.pointer(), key, spelled);
        }
    }

    private void write(DocumentEditor document, String key, byte @Nullable [] value) {
        Spelling saved = record.saved();
        Layout layout = document.view().layout();
        Shape shape = layout.requireShape(record.pointer());
        if (value == null
                || saved == null
                || !Objects.equals(shape.keyField(), record.keyField())
                || key.equals(shape.idMember())
                || layout.isCollection(record.pointer(), key)) {
            OpenConflict.write(Cause.EDIT, document, collection, key, value);
            if (value != null && saved != null) {
                respell(document, key);
            }
            return;
        }
        Limits.checkRecord(value.length);
        byte[] text = Arrays.equals(value, saved.compact()) ? saved.text() : null;
        Spelling spelling = new Spelling(value, saved.gap(), saved.head(), text, saved.tail());
        document.add(Event.put(Cause.EDIT, record.pointer(), key, spelling.encode()));
    }

    private void list(DocumentEditor document, Map<Pointer, String> held, @Nullable String moveHeld) {
        Set<String> reasons = new LinkedHashSet<>(held.values());
        if (moveHeld != null) {
            reasons.add(moveHeld);
        }
        byte[] wanted = RecordFields.copy(held.keySet(), record.edited(), record.base());
        EditedRecord.NewPlace move = moveHeld != null || record.shown() == null ? record.move() : null;
        new OpenConflict(
                        collection,
                        record.key() != null ? record.key() : OpenConflict.nameOfRow(requireNonNull(wanted)),
                        String.join("; ", reasons),
                        record.base(),
                        wanted,
                        record.key() == null,
                        move == null ? null : move.place(),
                        kept)
                .addTo(document);
    }

    /**
     * Returns whether a value is a number, or an object of numbers only. Digits in a string count, because TDL holds
     * its numbers as text.
     */
    private static boolean isCounter(Json value) {
        return value.isObject()
                ? !value.members().isEmpty()
                        && value.members().values().stream().allMatch(RecordMerge::isCounter)
                : value.isNumber()
                        || (value.isString() && NUMBER.matcher(value.text()).matches());
    }
}
