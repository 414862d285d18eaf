package dev.foldlog.internal.compactor.merge;

import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.projector.entry.Entry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides which differences of a save are held back: those that a stale copy could explain. Below, "what was seen" is
 * the newest change of the log that the save shows its author to have seen. A row that replaces an unlike one is
 * applied or held back whole. A move is held back if the save is stale and the order changed after what was seen.
 *
 * <table>
 *   <caption>For each field that differs, the first row that fits decides.</caption>
 *   <tr><td>It removes something, and the save keeps no record or its job failed.</td><td>held</td></tr>
 *   <tr><td>The record has not changed since a state that the author is known to have seen.</td><td>applied</td></tr>
 *   <tr><td>History is gone, and nothing after it was seen.</td><td>held</td></tr>
 *   <tr><td>It undoes a change after what was seen.</td><td>held, and the save is stale</td></tr>
 *   <tr><td>It adds something, and an erasure came after what was seen.</td><td>held</td></tr>
 *   <tr><td>The save is stale, and the log changed the field after what was seen.</td><td>held</td></tr>
 *   <tr><td>Anything else.</td><td>applied</td></tr>
 * </table>
 */
final class HoldBackRules {
    /** How much of a large edit is held in memory for one pass over the history. */
    private static final long CHUNK_BYTES = Runtime.getRuntime().maxMemory() / 8;

    private static final int CHECK_BYTES = 400;

    private static final String NO_SIGN = ", and nothing in the edit shows that its author had seen that";

    /**
     * What is to become of one edited record.
     *
     * @param held the fields that are held back, each with its reason
     * @param moveHeld the reason why the record must keep its place, or null if it may move
     */
    record Ruling(
            EditedRecord record,
            Map<Pointer, String> held,
            @Nullable String moveHeld) {}

    private final SaveDiff saveDiff;
    private final LogReader log;
    private final long knownSeq;
    private final boolean mayBeStale;
    private final long goneSeq;
    private final @Nullable String whyNothingIsRemoved;

    private final boolean wiped;

    private long seenSeq;
    private long undoneSeq;
    private long erasedSeq;
    private boolean stale;

    /** The checked records, kept so that the history is read only once; null if they did not fit in memory together. */
    private @Nullable List<UndoCheck> examined;

    /**
     * Weighs the whole save.
     *
     * @param knownSeq the author had seen at least this state
     * @param goneSeq up to here, the file may have shown states that the log no longer holds; or 0
     */
    HoldBackRules(
            SaveDiff saveDiff,
            SaveAuthor author,
            FreshnessEvidence evidence,
            LogReader log,
            long knownSeq,
            long goneSeq) {
        this.saveDiff = saveDiff;
        this.log = log;
        this.knownSeq = knownSeq;
        this.seenSeq = knownSeq;
        this.goneSeq = goneSeq;
        this.mayBeStale = knownSeq < saveDiff.shownSeq || goneSeq >= knownSeq;
        this.whyNothingIsRemoved = author.failed()
                ? "the job that removed it failed"
                : !author.isVouchedFor() && saveDiff.keepsNoRecord()
                        ? "the edit keeps none of the records, as when a program writes after it failed to read"
                        : null;
        this.wiped = !author.failed() && whyNothingIsRemoved != null;
        if (mayBeStale) {
            weigh(evidence, author.seenSeq() > 0);
        }
    }

    void forEach(Consumer<Ruling> action) {
        if (examined != null) {
            examined.forEach(check -> action.accept(ruling(check)));
        } else if (stale) {
            // Only for a stale save does a ruling depend on the fields' seqs. Those did not fit in memory, so the
            // history is read again.
            forEachChunk(chunk -> chunk.forEach(check -> action.accept(ruling(check))));
        } else {
            saveDiff.forEachDifference(record -> action.accept(ruling(new UndoCheck(record))));
        }
    }

    /**
     * Finds what the save undoes, what its author had seen, and from those whether it is stale. A job gets here only if
     * the file was published while it ran. It may still be working from what it read at its start, so it always counts
     * as stale.
     */
    private void weigh(FreshnessEvidence evidence, boolean isJob) {
        int[] chunks = {0};
        boolean[] anyChanged = {false};
        forEachChunk(chunk -> {
            for (UndoCheck check : chunk) {
                undoneSeq = Math.max(undoneSeq, check.undoneSeq(knownSeq, goneSeq));
                anyChanged[0] |= !check.fields.isEmpty() && !wasSeen(check);
            }
            examined = chunks[0]++ == 0 ? chunk : null;
        });
        long enoughSeq = Math.max(undoneSeq, anyChanged[0] ? Math.max(goneSeq + 1, erasedSeq) : 0);
        if (isJob || enoughSeq > knownSeq) {
            seenSeq = evidence.newestSeq(knownSeq, isJob ? saveDiff.shownSeq : enoughSeq);
        }
        stale = isJob || undoneSeq > seenSeq || wiped;
    }

    private void forEachChunk(Consumer<List<UndoCheck>> action) {
        List<UndoCheck> chunk = new ArrayList<>();
        long[] weight = {0};
        Runnable flush = () -> {
            PastValues past = new PastValues(saveDiff.shown().layout());
            chunk.stream().filter(check -> !wasSeen(check)).forEach(check -> check.watchIn(past));
            chunk.stream()
                    .map(check -> check.record.swapped())
                    .filter(Objects::nonNull)
                    .forEach(swapped -> swapped.watchIn(past));
            erasedSeq = Math.max(erasedSeq, past.read(log, saveDiff.shownSeq));
            chunk.forEach(UndoCheck::conclude);
            action.accept(List.copyOf(chunk));
            chunk.clear();
            weight[0] = 0;
        };
        saveDiff.forEachDifference(record -> {
            if (weight[0] > CHUNK_BYTES) {
                flush.run();
            }
            chunk.add(new UndoCheck(record));
            weight[0] += record.weightBytes() + CHECK_BYTES;
        });
        flush.run();
    }

    /**
     * Returns whether the author is known to have had this record as the file showed it, however old the rest of the
     * copy is.
     */
    private boolean wasSeen(UndoCheck check) {
        return check.isUnchangedSince(knownSeq) || saveDiff.isRenamed(check.record);
    }

    private Ruling ruling(UndoCheck check) {
        Map<Pointer, String> held = new LinkedHashMap<>(0);
        boolean takesOverKey =
                wiped && SaveDiff.takesOverKey(check.record.key(), check.record.base(), check.record.edited());
        for (UndoCheck.FieldCheck field : check.fields) {
            String reason = whyNothingIsRemoved != null && (takesOverKey || field.removes())
                    ? whyNothingIsRemoved
                    : !mayBeStale || wasSeen(check) ? null : whyHeld(check, field);
            if (reason != null) {
                held.put(field.path, reason);
            }
        }
        if (check.record.replacesRow() && !held.isEmpty()) {
            // Applying only some of the fields would blend two different rows into one.
            String reason = held.values().iterator().next();
            check.fields.forEach(field -> held.putIfAbsent(field.path, reason));
        }
        return new Ruling(check.record, held, whyNotMoved(check.record));
    }

    private @Nullable String whyHeld(UndoCheck check, UndoCheck.FieldCheck field) {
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
        Entry record = check.record.shown();
        if (seenSeq < erasedSeq
                && (field.shown == null || record == null || check.record.replacesRow() || record.bornAt() > seenSeq)) {
            return "it may bring back what was erased at seq " + erasedSeq + NO_SIGN;
        }
        return stale && field.changedSeq > seenSeq
                ? "the edit seems to start from an older copy, and the log changed this at seq " + field.changedSeq
                : null;
    }

    private @Nullable String whyNotMoved(EditedRecord record) {
        EditedRecord.NewPlace move = record.move();
        if (!stale || move == null || record.shown() == null) {
            return null;
        }
        SwappedPair swapped = move.swapped();
        long placedSeq =
                Math.max(move.reorderedAt(), swapped == null ? record.shown().bornAt() : swapped.bornAt());
        return placedSeq > seenSeq
                ? "the edit moves it, but the order was changed at seq " + placedSeq + NO_SIGN
                : null;
    }
}
