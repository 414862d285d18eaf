package dev.foldlog.internal.compactor.merge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonEquality;
import dev.foldlog.internal.format.json.Pointer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Checks one edited record against its history. For each field that differs, it finds whether the field once had the
 * saved value, since then a stale copy would explain the difference.
 */
final class UndoCheck {
    /** One field that differs, or the whole record. */
    final class FieldCheck {
        final Pointer path;
        final @Nullable Json shown;
        final @Nullable Json saved;

        /** The seq of the last change of this field that the save would undo, or 0. */
        long undoneSeq;

        /** The seq of the last change of this field, or 0. */
        long changedSeq;

        private FieldCheck(Pointer path, @Nullable Json base, @Nullable Json edited) {
            this.path = path;
            this.shown = RecordFields.at(path, base);
            this.saved = RecordFields.at(path, edited);
        }

        /** Returns whether the save removes this field, or makes its array shorter. */
        boolean removes() {
            return saved == null
                    || (shown != null
                            && shown.isArray()
                            && saved.isArray()
                            && saved.elements().size() < shown.elements().size());
        }

        /** Returns whether a copy in which the record was {@code old} would explain the save. */
        private boolean isExplainedBy(@Nullable Json old) {
            if (path.isRoot() && (shown == null || saved == null)) {
                return (old == null) == (saved == null);
            }
            if (old == null || old.toString().equals(COLLECTION)) {
                return old != null && !record.wasCollection();
            }
            Json parent = path.isRoot() ? null : RecordFields.at(path.parent(), old);
            Json then = RecordFields.at(path, old);
            return (path.isRoot() || (parent != null && parent.isObject()))
                    && (JsonEquality.same(then, saved) || isEditOfOlderList(then));
        }

        /**
         * Returns whether the saved array seems to be an edit of an {@code older} one. It does if it has an item that
         * was removed since, or if it lacks every item that was added since, even in an edited form.
         */
        private boolean isEditOfOlderList(@Nullable Json older) {
            if (older == null
                    || shown == null
                    || saved == null
                    || !older.isArray()
                    || !shown.isArray()
                    || !saved.isArray()) {
                return false;
            }
            Set<String> then = items(older);
            Set<String> now = items(shown);
            Set<String> wanted = items(saved);
            List<String> added =
                    now.stream().filter(item -> !then.contains(item)).toList();
            List<String> novel = wanted.stream()
                    .filter(item -> !now.contains(item) && !then.contains(item))
                    .toList();
            return wanted.stream().anyMatch(item -> then.contains(item) && !now.contains(item))
                    || (!added.isEmpty()
                            && added.stream().noneMatch(wanted::contains)
                            && novel.stream().limit(MOST_EDITED_ITEMS).noneMatch(item -> isEditOfOne(item, added)));
        }
    }

    private static final String COLLECTION = new String(EditedRecord.COLLECTION, UTF_8);
    private static final int MOST_EDITED_ITEMS = 16;

    final EditedRecord record;
    final List<FieldCheck> fields = new ArrayList<>(1);

    private long likeRowRemovedSeq;
    private BooleanSupplier isLikeMany = () -> true;

    UndoCheck(EditedRecord record) {
        this.record = record;
        Json base = RecordFields.tree(record.base());
        Json edited = RecordFields.tree(record.edited());
        if (record.flaw() == null) {
            RecordFields.differing(record.base(), record.edited())
                    .forEach(path -> fields.add(new FieldCheck(path, base, edited)));
        }
    }

    /**
     * Returns whether the log has left the record alone since a seq, so that every later copy of the file has it as it
     * was shown. That says nothing of a row that replaces the record, which may still come from an old copy.
     */
    boolean isUnchangedSince(long seq) {
        return record.shown() != null && record.shown().version() <= seq && !record.replacesRow();
    }

    /** Returns the seq of the last change of this record's value or place that the save would undo, or 0. */
    long undoneSeq(long knownSeq, long goneSeq) {
        SwappedPair swapped = record.swapped();
        long order = swapped == null ? 0 : swapped.undoneSeq(knownSeq, goneSeq);
        return fields.stream().mapToLong(field -> field.undoneSeq).reduce(order, Math::max);
    }

    /** Subscribes to the record's history. The fields' seqs are filled in while {@code past} reads the log. */
    void watchIn(PastValues past) {
        if (fields.isEmpty()) {
            return;
        }
        if (record.key() != null) {
            past.watch(record.pointer(), record.key(), this::changed);
        }
        byte[] edited = record.edited();
        if (record.keyless() && edited != null && record.mayBeAddition()) {
            isLikeMany = past.watchRowsLike(record.pointer(), edited, change -> {
                byte[] before = change.before();
                byte[] after = change.after();
                if (Arrays.equals(before, edited)) {
                    fields.forEach(field -> field.undoneSeq = change.seq());
                } else if (before != null
                        && ValueHeuristics.sameRow(before, edited, List.of())
                        && (after == null || !ValueHeuristics.sameRow(after, edited, List.of()))) {
                    likeRowRemovedSeq = change.seq();
                }
            });
        }
        if (record.wasCollection()) {
            fields.forEach(
                    field -> field.changedSeq = requireNonNull(record.shown()).version());
        }
    }

    /**
     * Must be called after the history has been read. A new row that resembles a row which the log removed may be an
     * edited copy of it, and so undoes that removal, unless many rows resemble it.
     */
    void conclude() {
        if (!isLikeMany.getAsBoolean()) {
            fields.forEach(field -> field.undoneSeq = Math.max(field.undoneSeq, likeRowRemovedSeq));
        }
    }

    private void changed(PastValues.PastChange change) {
        Json before = RecordFields.tree(change.before());
        Json after = RecordFields.tree(change.after());
        for (FieldCheck field : fields) {
            if (field.isExplainedBy(before)) {
                field.undoneSeq = change.seq();
            }
            if (before == null
                    || after == null
                    || !JsonEquality.same(RecordFields.at(field.path, before), RecordFields.at(field.path, after))) {
                field.changedSeq = Math.max(field.changedSeq, change.seq());
            }
        }
    }

    private static Set<String> items(Json array) {
        return array.elements().stream().map(Json::toString).collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private static boolean isEditOfOne(String item, List<String> candidates) {
        return candidates.stream()
                .anyMatch(old -> ValueHeuristics.sameRow(old.getBytes(UTF_8), item.getBytes(UTF_8), List.of()));
    }
}
