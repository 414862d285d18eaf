package dev.foldlog.internal.compactor.merge;

import java.util.Objects;

import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.projector.entry.Entry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides which differences of a save are held back: those that a stale copy could explain.
 *
 * <table>
 *   <caption>For each field, the first row that fits decides. "Seen" is the newest change that the save shows.</caption>
 *   <tr><td>It removes something, and the save keeps no record or comes from a job that failed.</td><td>held</td></tr>
 *   <tr><td>The record has not changed since a state that the author is known to have seen.</td><td>applied</td></tr>
 *   <tr><td>History is gone, and nothing after it was seen.</td><td>held</td></tr>
 *   <tr><td>It undoes a change after what was seen.</td><td>held, and the save is stale</td></tr>
 *   <tr><td>The save is stale, and the log changed the field after what was seen.</td><td>held</td></tr>
 *   <tr><td>Anything else.</td><td>applied</td></tr>
 * </table>
 */
final class Judge {
    /** How much of a large edit is held in memory for one pass over the history. */
    private static final long CHUNK_BYTES = Runtime.getRuntime().maxMemory() / 8;

    private static final int DOUBT_BYTES = 400;

    private static final String NO_SIGN = ", and nothing in the edit shows that its author had seen that";

    /**
     * What is to become of one record.
     *
     * @param held why each field that is held back is
     * @param moveHeld why the record keeps its place, if it must
     */
    record Verdict(
            EditedRecord record,
            Map<Pointer, String> held,
            @Nullable String moveHeld) {}

    private final Comparison comparison;
    private final LogReader log;
    private final long knownSeq;
    private final boolean hasDoubts;
    private final long goneSeq;
    private final @Nullable String whyNothingIsRemoved;

    private final boolean wiped;

    private long seenSeq;
    private long undoneSeq;
    private long erasedSeq;
    private boolean stale;

    /** The doubts of an edit that fits in memory, so that the history is read once. */
    private @Nullable List<Doubt> examined;

    /**
     * Weighs the whole save.
     *
     * @param knownSeq the author had seen at least this state
     * @param goneSeq up to here, the file may have shown states that the log no longer holds; or 0
     */
    Judge(Comparison comparison, Basis basis, Evidence evidence, LogReader log, long knownSeq, long goneSeq) {
        this.comparison = comparison;
        this.log = log;
        this.knownSeq = knownSeq;
        this.seenSeq = knownSeq;
        this.goneSeq = goneSeq;
        this.hasDoubts = knownSeq < comparison.shownSeq || goneSeq >= knownSeq;
        this.whyNothingIsRemoved = basis.failed()
                ? "the job that removed it failed"
                : !basis.isVouchedFor() && comparison.keepsNoRecord()
                        ? "the edit keeps none of the records, as when a program writes after it failed to read"
                        : null;
        this.wiped = !basis.failed() && whyNothingIsRemoved != null;
        if (hasDoubts) {
            weigh(evidence, basis.seenSeq() > 0);
        }
    }

    void forEach(Consumer<Verdict> action) {
        if (examined != null) {
            examined.forEach(doubt -> action.accept(verdict(doubt)));
        } else if (stale) {
            // Only then does a verdict depend on the fields' seqs, which were not kept.
            forEachChunk(chunk -> chunk.forEach(doubt -> action.accept(verdict(doubt))));
        } else {
            comparison.forEachDifference(record -> action.accept(verdict(new Doubt(record))));
        }
    }

    /** A job that had the file published on its way may still work from its first reading, and so counts as stale. */
    private void weigh(Evidence evidence, boolean isJob) {
        int[] chunks = {0};
        boolean[] anyChanged = {false};
        forEachChunk(chunk -> {
            for (Doubt doubt : chunk) {
                undoneSeq = Math.max(undoneSeq, doubt.undoneSeq(log.baseSeq()));
                anyChanged[0] |= !doubt.fields.isEmpty() && !wasSeen(doubt);
            }
            examined = chunks[0]++ == 0 ? chunk : null;
        });
        long enoughSeq = Math.max(undoneSeq, anyChanged[0] ? Math.max(goneSeq + 1, erasedSeq) : 0);
        if (isJob || enoughSeq > knownSeq) {
            seenSeq = evidence.newestSeq(knownSeq, isJob ? comparison.shownSeq : enoughSeq);
        }
        stale = isJob || undoneSeq > seenSeq || wiped;
    }

    private void forEachChunk(Consumer<List<Doubt>> action) {
        List<Doubt> chunk = new ArrayList<>();
        long[] weight = {0};
        Runnable flush = () -> {
            PastValues past = new PastValues(comparison.shown().layout());
            chunk.stream().filter(doubt -> !wasSeen(doubt)).forEach(doubt -> doubt.watchIn(past));
            chunk.stream()
                    .map(doubt -> doubt.record.swapped())
                    .filter(Objects::nonNull)
                    .forEach(swapped -> swapped.watchIn(past));
            erasedSeq = Math.max(erasedSeq, past.read(log, comparison.shownSeq));
            chunk.forEach(Doubt::conclude);
            action.accept(List.copyOf(chunk));
            chunk.clear();
            weight[0] = 0;
        };
        comparison.forEachDifference(record -> {
            if (weight[0] > CHUNK_BYTES) {
                flush.run();
            }
            chunk.add(new Doubt(record));
            weight[0] += record.weightBytes() + DOUBT_BYTES;
        });
        flush.run();
    }

    /** Returns whether the author had the record as the file showed it, whatever else the copy lacks. */
    private boolean wasSeen(Doubt doubt) {
        return doubt.isUnchangedSince(knownSeq) || comparison.isRenamed(doubt.record);
    }

    private Verdict verdict(Doubt doubt) {
        Map<Pointer, String> held = new LinkedHashMap<>(0);
        boolean takesOverKey =
                wiped && Comparison.takesOverKey(doubt.record.key(), doubt.record.base(), doubt.record.edited());
        for (Doubt.Field field : doubt.fields) {
            String reason = whyNothingIsRemoved != null && (takesOverKey || field.removes())
                    ? whyNothingIsRemoved
                    : !hasDoubts || wasSeen(doubt) ? null : whyHeld(doubt, field);
            if (reason != null) {
                held.put(field.path, reason);
            }
        }
        if (doubt.record.replacesRow() && !held.isEmpty()) {
            // Applying only some of the fields would blend two different rows into one.
            String reason = held.values().iterator().next();
            doubt.fields.forEach(field -> held.putIfAbsent(field.path, reason));
        }
        return new Verdict(doubt.record, held, whyNotMoved(doubt.record));
    }

    private @Nullable String whyHeld(Doubt doubt, Doubt.Field field) {
        if (field.undoneSeq > seenSeq) {
            return (field.saved == null
                            ? "it was added"
                            : field.shown == null ? "it was removed" : "the edit goes back to before a change")
                    + " at seq " + field.undoneSeq + NO_SIGN;
        }
        if (seenSeq <= goneSeq) {
            return "the history up to seq " + goneSeq
                    + " is not all there, so the edit cannot be told from a copy that old";
        }
        Entry record = doubt.record.shown();
        if (seenSeq < erasedSeq
                && (field.shown == null || record == null || doubt.record.replacesRow() || record.bornAt() > seenSeq)) {
            return "it may bring back what was erased at seq " + erasedSeq + NO_SIGN;
        }
        return stale && field.changedSeq > seenSeq
                ? "the edit seems to start from an older copy, and the log changed this at seq " + field.changedSeq
                : null;
    }

    private @Nullable String whyNotMoved(EditedRecord record) {
        EditedRecord.Move move = record.move();
        if (!stale || move == null || record.shown() == null) {
            return null;
        }
        long placedSeq = Math.max(move.reorderedAt(), record.shown().bornAt());
        return placedSeq > seenSeq
                ? "the edit moves it, but the order was changed at seq " + placedSeq + NO_SIGN
                : null;
    }
}
