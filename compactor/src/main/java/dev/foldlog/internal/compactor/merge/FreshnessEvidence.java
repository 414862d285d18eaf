package dev.foldlog.internal.compactor.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonEquality;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.order.Placed;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Finds the newest change of the log that a save shows its author to have seen: a record that the log created, or a
 * novel text that it wrote. Only the records that were changed or created last are examined.
 */
record FreshnessEvidence(SaveDiff saveDiff, byte[] text, LogReader log, long publishedSeq, boolean historyIsGone) {
    private static final int CANDIDATES = 256;

    /**
     * How many records are examined in a first pass. These nearly always suffice, and with so few keys the archives'
     * filters let most of the history be skipped.
     */
    private static final int FIRST_CANDIDATES = 8;

    /** How many texts are checked for standing in the save only once. Each check searches the whole save. */
    private static final int MOST_SEARCHES = 8;

    private record KeptRecord(RowPairs pairs, Placed record, int row) {
        long version() {
            return record.entry().version();
        }
    }

    /**
     * Follows the history of one record that the save keeps, and notes the seqs at which the log created it and wrote
     * its novel texts.
     */
    private final class Clue {
        final KeptRecord candidate;
        final byte[] saved;
        final Set<String> unseenTexts;
        final Map<String, Long> textSeqs = new HashMap<>();
        long recordSeq;

        /**
         * The seq at which this key was first created, or -1 until the history gets there. It is 0 if the creation is
         * no evidence, as when the record was deleted later, so that a copy could have it from either life.
         */
        private long birthSeq = -1;

        Clue(KeptRecord candidate) {
            this.candidate = candidate;
            this.saved = candidate.pairs.rows.value(candidate.row);
            this.unseenTexts = ValueHeuristics.novelTexts(saved);
        }

        void changed(PastValues.PastChange change) {
            byte[] value = change.after();
            if (value == null) {
                birthSeq = 0;
                return;
            }
            if (birthSeq < 0) {
                birthSeq = tells(change) && isNewRecord(change, value) ? change.seq() : 0;
            }
            // This key may have been used in the history that is gone. A change that is no evidence, and brings in new
            // texts, may be bringing back the texts of that time, which a stale copy would have too.
            byte[] before = change.before();
            if (historyIsGone
                    && !tells(change)
                    && before != null
                    && !ValueHeuristics.texts(before).containsAll(ValueHeuristics.texts(value))) {
                birthSeq = 0;
            }
            if (birthSeq > recordSeq && isKept(value)) {
                recordSeq = birthSeq;
            }
            for (String text : unseenTexts.isEmpty() ? Set.<String>of() : ValueHeuristics.texts(value)) {
                if (unseenTexts.remove(text) && tells(change)) {
                    textSeqs.put(text, change.seq());
                }
            }
        }

        /**
         * Returns whether having the value of this change proves that the author saw the change. An accepted conflict
         * never does, since its value comes from some older copy. A save or a revert may bring back an old value too.
         * The history normally reveals that, so they are distrusted only where history is gone.
         */
        private boolean tells(PastValues.PastChange change) {
            boolean mayBeOld = change.cause() == Cause.EDIT || change.cause() == Cause.REVERT;
            return change.showsAllBefore() && change.cause() != Cause.ACCEPT && !(mayBeOld && historyIsGone);
        }

        /** A counter, a flag or a status that is set for the first time is no new record. */
        private boolean isNewRecord(PastValues.PastChange change, byte[] value) {
            Placed record = candidate.record;
            boolean keyless = candidate.pairs.isKeyless(record.pointer());
            return (!keyless || change.seq() == record.entry().bornAt())
                    && change.cause() != Cause.INCREMENT
                    && !Json.of(value).isBoolean()
                    && (JsonText.isContainer(value[0])
                            || !ValueHeuristics.isStatusField(record.entry().key()));
        }

        /**
         * Returns whether the save has the record that the log created. The key alone does not prove that, since two
         * programs may make the same key. The texts must match too, or the whole value if it has none.
         */
        private boolean isKept(byte[] logged) {
            Set<String> texts = ValueHeuristics.texts(logged);
            return texts.isEmpty()
                    ? JsonEquality.same(Json.of(logged), Json.of(saved))
                    : texts.equals(ValueHeuristics.texts(saved));
        }
    }

    /**
     * Returns the newest seq that the save shows, and at least {@code knownSeq}. The search may stop as soon as it has
     * reached {@code enoughSeq}.
     */
    long newestSeq(long knownSeq, long enoughSeq) {
        List<KeptRecord> candidates = candidates(knownSeq);
        int first = Math.min(FIRST_CANDIDATES, candidates.size());
        long seen = examine(candidates.subList(0, first), knownSeq);
        return seen >= enoughSeq ? seen : examine(candidates.subList(first, candidates.size()), seen);
    }

    /** Returns the kept records that were changed last and those that were created last, newest first. */
    private List<KeptRecord> candidates(long knownSeq) {
        Comparator<KeptRecord> byVersion = Comparator.comparingLong(KeptRecord::version);
        List<Queue<KeptRecord>> newest = List.of(
                new PriorityQueue<>(byVersion),
                new PriorityQueue<>(Comparator.comparingLong(
                        candidate -> candidate.record.entry().position())));
        for (RowDiff diff : saveDiff.diffs) {
            RowPairs pairs = diff.pairs;
            pairs.forEachKept((record, row) -> {
                if (record.entry().version() > knownSeq && !pairs.collections.containsKey(row)) {
                    // The entry is copied without its value, which may be large.
                    Entry entry = record.entry();
                    Entry bare = new Entry(entry.key(), Entry.DELETED, entry.version(), entry.position());
                    KeptRecord candidate = new KeptRecord(pairs, new Placed(record.pointer(), bare, null), row);
                    for (Queue<KeptRecord> queue : newest) {
                        queue.add(candidate);
                        if (queue.size() > CANDIDATES) {
                            queue.remove();
                        }
                    }
                }
            });
        }
        return newest.stream()
                .flatMap(Queue::stream)
                .distinct()
                .sorted(byVersion.reversed())
                .toList();
    }

    private long examine(List<KeptRecord> candidates, long knownSeq) {
        PastValues past = new PastValues(saveDiff.shown().layout());
        List<Clue> clues = candidates.stream()
                .filter(candidate -> candidate.version() > knownSeq)
                .map(Clue::new)
                .toList();
        for (Clue clue : clues) {
            Placed record = clue.candidate.record;
            Consumer<PastValues.PastChange> listener = clue::changed;
            past.watch(record.pointer(), record.entry().key(), listener);
            if (clue.candidate.pairs.isKeyless(record.pointer())) {
                past.watchRowsLike(record.pointer(), clue.saved, listener);
            }
        }
        past.read(log, publishedSeq);
        long byRecords = clues.stream().mapToLong(clue -> clue.recordSeq).reduce(knownSeq, Math::max);
        return clues.stream()
                .flatMap(clue -> clue.textSeqs.entrySet().stream())
                .filter(found -> found.getValue() > byRecords)
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(MOST_SEARCHES)
                .filter(found -> !isCommon(found.getKey()))
                .mapToLong(Map.Entry::getValue)
                .findFirst()
                .orElse(byRecords);
    }

    /**
     * Returns whether a text stands in the save more than once. Its author could then have copied it from the other
     * place, so it is no evidence.
     */
    private boolean isCommon(String novel) {
        byte[] spelled = saveDiff.shown().layout().isTdl()
                ? novel.getBytes(UTF_8)
                : Json.string(novel).toBytes();
        int found = 0;
        for (int at = 0; at + spelled.length <= text.length && found < 2; at++) {
            if (text[at + 1] == spelled[1]
                    && Arrays.equals(text, at, at + spelled.length, spelled, 0, spelled.length)) {
                found++;
            }
        }
        return found > 1;
    }
}
