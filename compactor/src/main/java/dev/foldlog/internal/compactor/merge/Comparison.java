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
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** A whole save beside what the file showed before it. It says what differs, and judges nothing. */
final class Comparison {
    /** So many members of the top level could all be settings and empty lists. */
    private static final int FEW_MEMBERS = 64;

    final List<Matching> matchings = new ArrayList<>();

    /** What gives the store the save's indent and surroundings, and the collections that its largest values need. */
    final List<Operation> form = new ArrayList<>();

    /** The last transaction that the file showed anything of. */
    final long shownSeq;

    private final String source;
    private final DocumentEditor shown;
    private final long seenSeq;
    private boolean droppedComments;
    private long keptInCollections;

    /**
     * Compares a text with the state.
     *
     * @throws InvalidInputException if the text cannot be read as the store's format and kind of top level
     */
    Comparison(String source, byte[] text, View shown, long seenSeq) {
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

    boolean droppedComments() {
        return droppedComments;
    }

    boolean isRenamed(EditedRecord record) {
        String key = record.key();
        return record.saved() == null
                && key != null
                && matchings.stream().anyMatch(matching -> matching.isRenamed(record.pointer(), key));
    }

    void forEachDifference(Consumer<EditedRecord> action) {
        matchings.forEach(matching -> matching.forEachDifference(action));
    }

    /**
     * Returns whether the file had records, and the save keeps none. Where there are collections below the top level, only
     * their records count; otherwise its members that hold something; and without those, all its members.
     */
    boolean keepsNoRecord() {
        View view = shown();
        if (matchings.stream().anyMatch(Matching::renamesAny)) {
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
        Matching root = matchings.get(0);
        long members = view.layout().isTdl() ? 0 : view.size("") - inner.size();
        long kept = root.keptRecords();
        if (members <= 0 || kept == 0 || kept > FEW_MEMBERS) {
            return members > 0 && kept == 0;
        }
        boolean[] keptOne = {false};
        root.forEachKept((record, row) ->
                keptOne[0] = keptOne[0] || (holdsSomething(record.entry()) && root.rows.value(row).length > 2));
        return !keptOne[0]
                && StreamSupport.stream(view.all("").spliterator(), false).anyMatch(Comparison::holdsSomething);
    }

    /** Returns whether a numbered record has become quite another, as when a program gives out its ids from the start again. */
    static boolean takesOverKey(@Nullable String key, byte @Nullable [] shown, byte @Nullable [] saved) {
        if (key == null || shown == null || saved == null || Pointer.index(key) < 0) {
            return false;
        }
        return Likeness.losesAllText(shown, saved)
                && !Likeness.sameRow(RecordFields.without("id", shown), RecordFields.without("id", saved), List.of());
    }

    /** One record deleted and another reworded is an ordinary edit, so at least two must be missing. */
    private boolean restartsItsIds() {
        boolean[] onlyKeys = {
            matchings.stream().mapToLong(Matching::missingRecords).sum() >= 2
        };
        for (Matching matching : onlyKeys[0] ? matchings : List.<Matching>of()) {
            matching.forEachKept(
                    (record, row) -> onlyKeys[0] &= record.pointer().isEmpty()
                            || matching.collections.containsKey(row)
                            || takesOverKey(
                                    record.entry().key(),
                                    EditedRecord.valueOf(record.entry().value()),
                                    matching.rows.value(row)));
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
        Matching matching = new Matching(
                rows,
                shown(),
                Order.orderedWith(shown(), ""),
                true,
                pointer -> TdlRows.keyField(layout, pointer),
                seenSeq);
        matchings.add(matching);
        keptInCollections = matching.keptRecords();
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
        Matching matching = match(pointer, rows);
        if (!matching.tooLarge.isEmpty()) {
            matching.tooLarge.forEach((row, key) -> makeCollection(pointer, key, rows.emptied(row)));
            matching = match(pointer, rows);
            // What is still too large is a container in place of another kind of value, and is refused.
            matching.tooLarge.keySet().forEach(row -> rows.spelling(row, false));
        }
        matchings.add(matching);
        keptInCollections += pointer.isEmpty() ? 0 : matching.keptRecords();
        reshape(pointer, rows.shape());
        matching.collections.forEach((row, key) -> {
            String child = Pointer.child(pointer, key);
            compare(child, rows.inside(row, child, shown()));
        });
    }

    private Matching match(String pointer, JsonRows rows) {
        Shape shape = rows.shape();
        return new Matching(rows, shown(), List.of(pointer), shape.isArray(), any -> shape.keyField(), seenSeq);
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
