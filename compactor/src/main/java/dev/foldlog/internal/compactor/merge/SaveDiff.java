package dev.foldlog.internal.compactor.merge;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.compactor.rows.JsonRows;
import dev.foldlog.internal.compactor.rows.TdlRows;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.json.SourceText;
import dev.foldlog.internal.format.style.Envelope;
import dev.foldlog.internal.format.tdl.TdlReader;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.projector.adopt.JsonAdoption;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.layout.Shape;
import dev.foldlog.internal.projector.order.Order;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import dev.foldlog.internal.writer.edit.Placer;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Compares a whole save with what the file showed before it. It only finds the differences; {@link HoldBackRules}
 * decides what becomes of them.
 */
final class SaveDiff {
    /**
     * If a save keeps more records than this, it is not examined for being a wipe. Up to this many could all be
     * settings and empty lists that a program writes by default.
     */
    private static final int FEW_MEMBERS = 64;

    final List<RowDiff> diffs = new ArrayList<>();

    /**
     * The operations that must run before any record is merged. They give the store the save's indent and the text
     * around its data, and turn values that are too large for a record into collections.
     */
    final List<Operation> form = new ArrayList<>();

    /** The seq of the last transaction that the file showed, wholly or in part. */
    final long shownSeq;

    boolean droppedComments;

    private final String source;
    private final DocumentEditor shown;
    private final long seenSeq;

    private long keptInCollections;

    /**
     * Compares a text with the state.
     *
     * @throws InvalidInputException if the text cannot be read as the store's format and kind of top level
     */
    SaveDiff(String source, byte[] text, View shown, long seenSeq) {
        this.source = source;
        this.shownSeq = shown.seq();
        this.shown = new DocumentEditor(shown);
        this.seenSeq = seenSeq;
        if (shown.layout().isTdl()) {
            compareTdl(text);
        } else {
            compareJson(text);
        }
    }

    View shown() {
        return shown.view();
    }

    boolean isRenamed(EditedRecord record) {
        String key = record.key();
        return record.saved() == null
                && key != null
                && diffs.stream().anyMatch(diff -> diff.renamed.contains(new Placer.Name(record.pointer(), key)));
    }

    void forEachDifference(Consumer<EditedRecord> action) {
        diffs.forEach(diff -> diff.forEachDifference(action));
    }

    /**
     * Returns whether the save is a wipe: the file had records, and the save keeps none of them.
     *
     * <p>What counts as a record depends on the file. If collections below the top level have records, only those
     * count. Otherwise the top level's non-empty objects and arrays count, and if there are none, all its members do.
     */
    boolean keepsNoRecord() {
        View view = shown();
        if (diffs.stream().anyMatch(diff -> !diff.renamed.isEmpty())) {
            return false;
        }
        if (keptInCollections > 0) {
            return keptInCollections <= FEW_MEMBERS && restartsItsIds();
        }
        List<String> inner =
                view.pointers().stream().filter(pointer -> !pointer.isEmpty()).toList();
        if (inner.stream().mapToLong(view::size).sum()
                > inner.stream().filter(pointer -> pointer.lastIndexOf('/') > 0).count()) {
            return true;
        }
        RowPairs root = diffs.get(0).pairs;
        long members = view.layout().isTdl() ? 0 : view.size("") - inner.size();
        long kept = root.keptRecords();
        if (members <= 0 || kept == 0 || kept > FEW_MEMBERS) {
            return members > 0 && kept == 0;
        }
        boolean[] keptOne = {false};
        root.forEachKept((record, row) ->
                keptOne[0] = keptOne[0] || (holdsSomething(record.entry()) && root.rows.value(row).length > 2));
        return !keptOne[0]
                && StreamSupport.stream(view.all("").spliterator(), false).anyMatch(SaveDiff::holdsSomething);
    }

    /**
     * Returns whether the record under a numeric key has been replaced by an unrelated one. That happens when a program
     * fails to read the file and gives out its ids from the start again.
     */
    static boolean takesOverKey(@Nullable String key, byte @Nullable [] shown, byte @Nullable [] saved) {
        if (key == null || shown == null || saved == null || Pointer.index(key) < 0) {
            return false;
        }
        return ValueHeuristics.losesAllText(shown, saved)
                && !ValueHeuristics.sameRow(
                        RecordFields.without("id", shown), RecordFields.without("id", saved), List.of());
    }

    /**
     * Returns whether every key that the save keeps now holds an unrelated record. At least two records must be missing
     * as well, because deleting one record and rewording another is an ordinary edit.
     */
    private boolean restartsItsIds() {
        if (diffs.stream().mapToLong(diff -> diff.missing.size()).sum() < 2) {
            return false;
        }
        boolean[] onlyKeys = {true};
        for (RowDiff diff : diffs) {
            diff.pairs.forEachKept(
                    (record, row) -> onlyKeys[0] &= record.pointer().isEmpty()
                            || diff.pairs.collections.containsKey(row)
                            || takesOverKey(
                                    record.entry().key(),
                                    EditedRecord.valueOf(record.entry().value()),
                                    diff.pairs.rows.value(row)));
        }
        return onlyKeys[0];
    }

    private static boolean holdsSomething(Entry member) {
        byte[] value = EditedRecord.valueOf(member.value());
        return JsonText.isContainer(value[0]) && value.length > 2;
    }

    private void compareTdl(byte[] text) {
        TdlReader.checkText(source, text);
        Layout layout = shown().layout();
        TdlRows rows = new TdlRows(source, text, layout);
        RowPairs pairs = new RowPairs(
                rows, shown(), Order.orderedWith(shown(), ""), true, pointer -> TdlRows.keyField(layout, pointer));
        diffs.add(new RowDiff(pairs, seenSeq));
        keptInCollections = pairs.keptRecords();
        droppedComments = rows.droppedComments();
        reshape("", layout.requireShape("").with(null, rows.style()));
        surround(rows.envelope());
    }

    private void compareJson(byte[] text) {
        byte[] plain = JsonAdoption.plainJson(source, text);
        droppedComments = plain.length != text.length;
        Shape root = shown().layout().requireShape("");
        int opening = JsonText.skipSpace(plain, SourceText.afterByteOrderMark(plain));
        if (root.isArray() != (plain[opening] == '[')) {
            throw new InvalidInputException(source + " holds "
                    + Json.of(new byte[] {plain[opening]}).kind() + " at " + SourceText.place(plain, opening)
                    + ", but the store is an " + root.kind().label());
        }
        JsonRows rows = JsonRows.ofRoot(source, plain, shown());
        compare("", rows);
        surround(rows.envelope());
    }

    private void compare(String pointer, JsonRows rows) {
        RowDiff diff = match(pointer, rows);
        if (!diff.pairs.tooLarge.isEmpty()) {
            diff.pairs.tooLarge.forEach((row, key) -> makeCollection(pointer, key, rows.emptied(row)));
            diff = match(pointer, rows);
            // A row that is still too large replaces a value of another kind, and so could not become a collection.
            // Spelling it throws the error that names the limit.
            diff.pairs.tooLarge.keySet().forEach(row -> rows.spelling(row, false));
        }
        diffs.add(diff);
        keptInCollections += pointer.isEmpty() ? 0 : diff.pairs.keptRecords();
        reshape(pointer, rows.shape());
        diff.pairs.collections.forEach((row, key) -> {
            String child = Pointer.child(pointer, key);
            compare(child, rows.inside(row, child, shown()));
        });
    }

    private RowDiff match(String pointer, JsonRows rows) {
        Shape shape = rows.shape();
        return new RowDiff(
                new RowPairs(rows, shown(), List.of(pointer), shape.isArray(), any -> shape.keyField()), seenSeq);
    }

    private void makeCollection(String pointer, String key, byte[] empty) {
        Pointer parent = Pointer.stored(pointer);
        Operation make = (document, nowMillis) -> {
            Entry record = document.view().get(pointer, key);
            if (record == null && document.find(parent) != null) {
                document.put(Cause.EDIT, parent, key, empty, DocumentEditor.Reach.NONE);
            }
            if (record == null || EditedRecord.valueOf(record.value())[0] == empty[0]) {
                document.find(Pointer.stored(Pointer.child(pointer, key)));
            }
            return new Result.Done();
        };
        make.apply(shown, 0);
        form.add(make);
    }

    private void reshape(String pointer, Shape saved) {
        if (!saved.equals(shown().layout().requireShape(pointer))) {
            form.add((document, nowMillis) -> {
                Shape now = document.view().layout().shape(pointer);
                if (now != null && now.kind() == saved.kind()) {
                    boolean empty = !document.view().scan(pointer, 0).hasNext();
                    document.add(Layout.setShape(
                            Cause.RESPELL,
                            pointer,
                            now.with(empty ? saved.keyField() : now.keyField(), saved.style())));
                }
                return new Result.Done();
            });
        }
    }

    private void surround(Envelope saved) {
        if (!saved.equals(shown().layout().envelope())) {
            form.add((document, nowMillis) -> {
                document.add(Layout.setEnvelope(Cause.RESPELL, saved));
                return new Result.Done();
            });
        }
    }
}
