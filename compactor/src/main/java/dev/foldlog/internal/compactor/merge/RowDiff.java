package dev.foldlog.internal.compactor.merge;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.compactor.rows.Rows;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.writer.edit.Placer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The differences between saved rows and the records that share one order, as {@link EditedRecord}s. */
final class RowDiff {
    private static final int MOST_EXAMINED = 10_000;

    final RowPairs pairs;
    final List<Placer.Name> missing;

    /** Those of the missing records that the save has under another key. */
    final Set<Placer.Name> renamed;

    /** Null if no row was added, removed or moved. */
    private final @Nullable OrderDiff order;

    RowDiff(RowPairs pairs, long knownSeq) {
        this.pairs = pairs;
        this.order = new RowMatcher(pairs).matchAll(knownSeq) ? null : new OrderDiff(pairs, knownSeq);
        this.missing = order == null ? List.of() : order.missing;
        this.renamed = findRenamed();
    }

    /** Passes on the deletions, and then the other differences in the save's order. */
    void forEachDifference(Consumer<EditedRecord> action) {
        String flaw = pairs.unkeyable.isEmpty()
                ? null
                : "an item beside it lacks its key or repeats one, and may be this record";
        for (Placer.Name gone : missing) {
            Entry record = pairs.shown.get(gone.pointer(), gone.key());
            action.accept(difference(gone.pointer(), gone.key(), record, null, false, null, flaw));
        }
        if (order == null) {
            pairs.differs.stream().forEach(row -> passOn(row, null, action));
        } else {
            order.forEachRow((move, row) -> passOn(row, move, action));
        }
    }

    private void passOn(int row, EditedRecord.@Nullable NewPlace move, Consumer<EditedRecord> action) {
        if (move == null && !pairs.differs.get(row)) {
            return;
        }
        Rows.Row read = pairs.read(row);
        String key = order == null ? read.key() : order.keyOf(row, read);
        Entry record = key == null ? null : pairs.shown.get(read.pointer(), key);
        Spelling saved = pairs.rows.spelling(pairs.offset(row), pairs.collections.containsKey(pairs.offset(row)));
        String flaw = !pairs.unkeyable.get(row)
                ? null
                : key == null
                        ? "the edit adds an item without "
                                + JsonText.quoted(String.valueOf(pairs.keyField(read.pointer())))
                        : "the edit has this key twice";
        if (flaw != null || move != null || record == null || !Arrays.equals(record.value(), saved.encode())) {
            action.accept(difference(read.pointer(), key, record, saved, pairs.replacing.get(row), move, flaw));
        }
    }

    private EditedRecord difference(
            String pointer,
            @Nullable String key,
            @Nullable Entry record,
            @Nullable Spelling saved,
            boolean replacesRow,
            EditedRecord.@Nullable NewPlace move,
            @Nullable String flaw) {
        // A record that is a collection has the version of the last change anywhere inside it.
        Entry versioned = record;
        if (record != null && Spelling.compactOf(record.value()) == null) {
            long version = new Document(pairs.shown).version(Pointer.stored(pointer), record.key());
            versioned = new Entry(record.key(), record.value(), version, record.position());
        }
        boolean keyless = pairs.isKeyless(pointer);
        return new EditedRecord(
                pointer, pairs.keyField(pointer), keyless, key, versioned, saved, replacesRow, move, flaw);
    }

    /**
     * Finds the records that a save lacks under their old key but has, unchanged, under a new one. Only a collection
     * or a record with a novel text counts, because a second program could have made any other content by itself.
     */
    private Set<Placer.Name> findRenamed() {
        Set<ByteBuffer> added = new HashSet<>();
        for (int row = 0; row < pairs.count() && !missing.isEmpty() && added.size() < MOST_EXAMINED; row++) {
            Rows.Row read = pairs.position(row) == 0 && !pairs.unkeyable.get(row) ? pairs.read(row) : null;
            if (read != null && read.key() != null && !read.tooLarge()) {
                byte[] value = pairs.rows.value(pairs.offset(row));
                added.add(digest(RecordFields.without(pairs.keyField(read.pointer()), value)));
            }
        }
        Document document = new Document(pairs.shown);
        Set<Placer.Name> found = new HashSet<>();
        for (Placer.Name gone : missing.subList(0, added.isEmpty() ? 0 : Math.min(MOST_EXAMINED, missing.size()))) {
            Entry record = requireNonNull(pairs.shown.get(gone.pointer(), gone.key()));
            byte[] content = RecordFields.without(
                    pairs.keyField(gone.pointer()),
                    document.readable(gone.pointer(), record).value());
            boolean telling = Spelling.compactOf(record.value()) == null
                    || !ValueHeuristics.novelTexts(content).isEmpty();
            if (telling && content.length > 2 && added.contains(digest(content))) {
                found.add(gone);
            }
        }
        return found;
    }

    private static ByteBuffer digest(byte[] value) {
        return ByteBuffer.wrap(Digests.sha256().digest(value));
    }
}
