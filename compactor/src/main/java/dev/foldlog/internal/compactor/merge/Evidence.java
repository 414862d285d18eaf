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
 * Finds the newest change of the log that a save shows its author to have seen: a record that the log created, or a novel
 * text that it wrote. Only the records that were changed or created last are examined.
 */
final class Evidence {
    private static final int CANDIDATES = 256;

    /** The first few candidates nearly always settle it, and the archives' filters work for few keys. */
    private static final int FIRST_CANDIDATES = 8;

    /** Each text costs a search of the whole save. */
    private static final int MOST_SEARCHES = 8;

    private record Candidate(Matching matching, Placed record, int row) {
        long version() {
            return record.entry().version();
        }
    }

    /** What one kept record shows. */
    private final class Clue {
        final Candidate candidate;
        final byte[] saved;
        final Set<String> unseenTexts;
        final Map<String, Long> textSeqs = new HashMap<>();
        long recordSeq;

        /** When the key's first life began, if that tells anything; -1 before it, and 0 after it. */
        private long birthSeq = -1;

        Clue(Candidate candidate) {
            this.candidate = candidate;
            this.saved = candidate.matching.rows.value(candidate.row);
            this.unseenTexts = Likeness.novelTexts(saved);
        }

        void changed(PastValues.Change change) {
            byte[] value = change.after();
            if (value == null) {
                birthSeq = 0;
                return;
            }
            if (birthSeq < 0) {
                birthSeq = tells(change) && isNewRecord(change, value) ? change.seq() : 0;
            }
            // The key may have had a life in the history that is gone, and such a change may bring that life's texts
            // back.
            byte[] before = change.before();
            if (historyIsGone
                    && !tells(change)
                    && before != null
                    && !Likeness.texts(before).containsAll(Likeness.texts(value))) {
                birthSeq = 0;
            }
            if (birthSeq > recordSeq && isKept(value)) {
                recordSeq = birthSeq;
            }
            for (String text : unseenTexts.isEmpty() ? Set.<String>of() : Likeness.texts(value)) {
                if (unseenTexts.remove(text) && tells(change)) {
                    textSeqs.put(text, change.seq());
                }
            }
        }

        /**
         * What a conflict or a revert brings in has been in some copy before. So may what a save brings in, and where the
         * history that would show it is gone, only a program's own writes count.
         */
        private boolean tells(PastValues.Change change) {
            boolean mayBeOld = change.cause() == Cause.EDIT || change.cause() == Cause.REVERT;
            return change.showsAllBefore() && change.cause() != Cause.ACCEPT && !(mayBeOld && historyIsGone);
        }

        /** A counter, a flag or a status that is set for the first time is no new record. */
        private boolean isNewRecord(PastValues.Change change, byte[] value) {
            Placed record = candidate.record;
            boolean keyless = candidate.matching.isKeyless(record.pointer());
            return (!keyless || change.seq() == record.entry().bornAt())
                    && change.cause() != Cause.INCREMENT
                    && !Json.of(value).isBoolean()
                    && (JsonText.isContainer(value[0])
                            || !Likeness.isStatusField(record.entry().key()));
        }

        /** Two programs may make the same key, so the content must be the log's too, but for its flags and counters. */
        private boolean isKept(byte[] logged) {
            Set<String> texts = Likeness.texts(logged);
            return texts.isEmpty()
                    ? JsonEquality.same(Json.of(logged), Json.of(saved))
                    : texts.equals(Likeness.texts(saved));
        }
    }

    private final Comparison comparison;
    private final byte[] text;
    private final LogReader log;
    private final long publishedSeq;
    private final boolean historyIsGone;

    Evidence(Comparison comparison, byte[] text, LogReader log, long publishedSeq, boolean historyIsGone) {
        this.historyIsGone = historyIsGone;
        this.comparison = comparison;
        this.text = text;
        this.log = log;
        this.publishedSeq = publishedSeq;
    }

    /** Returns the newest seq that the save shows, which is at least {@code knownSeq}. The search ends at {@code enoughSeq}. */
    long newestSeq(long knownSeq, long enoughSeq) {
        List<Candidate> candidates = candidates(knownSeq);
        int first = Math.min(FIRST_CANDIDATES, candidates.size());
        long seen = examine(candidates.subList(0, first), knownSeq);
        return seen >= enoughSeq ? seen : examine(candidates.subList(first, candidates.size()), seen);
    }

    /** Returns the newest first. */
    private List<Candidate> candidates(long knownSeq) {
        Comparator<Candidate> byVersion = Comparator.comparingLong(Candidate::version);
        List<Queue<Candidate>> newest = List.of(
                new PriorityQueue<>(byVersion),
                new PriorityQueue<>(Comparator.comparingLong(
                        candidate -> candidate.record.entry().position())));
        for (Matching matching : comparison.matchings) {
            matching.forEachKept((record, row) -> {
                if (record.entry().version() > knownSeq && !matching.collections.containsKey(row)) {
                    // The value is let go of, since it may be large.
                    Entry entry = record.entry();
                    Candidate candidate = new Candidate(
                            matching,
                            new Placed(
                                    record.pointer(),
                                    new Entry(entry.key(), Entry.DELETED, entry.version(), entry.position()),
                                    null),
                            row);
                    for (Queue<Candidate> queue : newest) {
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

    private long examine(List<Candidate> candidates, long knownSeq) {
        PastValues past = new PastValues(comparison.shown().layout());
        List<Clue> clues = candidates.stream()
                .filter(candidate -> candidate.version() > knownSeq)
                .map(Clue::new)
                .toList();
        for (Clue clue : clues) {
            Placed record = clue.candidate.record;
            Consumer<PastValues.Change> listener = clue::changed;
            past.watch(record.pointer(), record.entry().key(), listener);
            if (clue.candidate.matching.isKeyless(record.pointer())) {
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

    /** A text that stands in the save twice is one that its author could have copied. */
    private boolean isCommon(String novel) {
        byte[] spelled = comparison.shown().layout().isTdl()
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
