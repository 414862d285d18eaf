package dev.foldlog.internal.merge;

import dev.foldlog.internal.document.Document;
import dev.foldlog.internal.history.History;
import dev.foldlog.internal.json.Pointer;
import dev.foldlog.internal.state.FoldedState;
import dev.foldlog.internal.state.Projector;
import dev.foldlog.internal.state.Replay;
import dev.foldlog.internal.transaction.Event;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the published version that an edit is closest to, and the values that its records held in all of them. */
final class Ancestry {
    private record Held(long sinceSeq, byte @Nullable [] value) {}

    private final List<List<Held>> timelines = new ArrayList<>();
    private long closestSeq;

    /** Replays once from the oldest version, and reads at each only the records that the log touched since the last. */
    Ancestry(Projector projector, History history, List<Long> versionSeqs, List<EditedRecord> differences) {
        Map<String, List<Integer>> byKey = new HashMap<>();
        Set<String> pathKeys = new HashSet<>();
        for (int i = 0; i < differences.size(); i++) {
            EditedRecord difference = differences.get(i);
            timelines.add(new ArrayList<>(1));
            if (difference.key() != null) {
                byKey.computeIfAbsent(difference.key(), key -> new ArrayList<>(1))
                        .add(i);
                pathKeys.addAll(difference.collection().segments());
            }
        }
        long distance = 0;
        long shortest = Long.MAX_VALUE;
        long previousSeq = 0;
        try (Replay replay = projector.replayFrom(versionSeqs.get(0));
                History.Reader log = history.after(versionSeqs.get(0))) {
            for (long seq : versionSeqs) {
                Set<String> touched = new HashSet<>();
                boolean[] all = {previousSeq == 0};
                log.readTo(
                        seq,
                        transaction -> transaction.events().forEach(event -> {
                            all[0] |= event.collection().equals(Event.LAYOUT) || pathKeys.contains(event.key());
                            Stream.concat(
                                            Stream.of(event.key()),
                                            event.hidden()
                                                    ? Stream.empty()
                                                    : Pointer.parse(event.collection()).segments().stream())
                                    .filter(byKey::containsKey)
                                    .forEach(touched::add);
                        }));
                Document version = new Document(replay.advanceTo(seq));
                for (String key : all[0] ? byKey.keySet() : touched) {
                    for (int index : byKey.getOrDefault(key, List.of())) {
                        distance += note(timelines.get(index), differences.get(index), version, seq);
                    }
                }
                if (distance <= shortest) {
                    shortest = distance;
                    closestSeq = seq;
                }
                previousSeq = seq;
            }
        }
    }

    /** Returns the version whose arrays without keys share the most rows with the edited ones. */
    static long closestByRows(Projector projector, List<Long> versionSeqs, Map<Pointer, List<byte[]>> edited) {
        long closest = 0;
        long shortest = Long.MAX_VALUE;
        Map<Pointer, long[]> stampAndDistance = new HashMap<>();
        try (Replay replay = projector.replayFrom(versionSeqs.get(0))) {
            for (long seq : versionSeqs) {
                FoldedState state = replay.advanceTo(seq);
                edited.forEach((collection, rows) -> {
                    long stamp = state.changedAt(collection.text());
                    long[] known = stampAndDistance.get(collection);
                    if (known == null || stamp == 0 || known[0] != stamp) {
                        Map<ByteBuffer, Integer> surplus = new HashMap<>();
                        rows.forEach(row -> surplus.merge(ByteBuffer.wrap(row), 1, Integer::sum));
                        Differences.rows(new Document(state), collection)
                                .forEach(row -> surplus.merge(ByteBuffer.wrap(row.value()), -1, Integer::sum));
                        stampAndDistance.put(collection, new long[] {
                            stamp,
                            surplus.values().stream().mapToLong(Math::abs).sum()
                        });
                    }
                });
                long distance = stampAndDistance.values().stream()
                        .mapToLong(known -> known[1])
                        .sum();
                if (distance <= shortest) {
                    shortest = distance;
                    closest = seq;
                }
            }
        }
        return closest;
    }

    /** Returns a record's value in the closest version. */
    byte @Nullable [] base(int index) {
        byte[] base = null;
        for (Held held : timelines.get(index)) {
            base = held.sinceSeq <= closestSeq ? held.value : base;
        }
        return base;
    }

    List<byte @Nullable []> held(int index) {
        List<byte @Nullable []> values = new ArrayList<>();
        timelines.get(index).forEach(held -> values.add(held.value));
        return values;
    }

    /** Returns by how much the record's distance from the edit has changed. */
    private static long note(List<Held> timeline, EditedRecord difference, Document version, long seq) {
        byte[] value = difference.valueIn(version);
        Held last = timeline.isEmpty() ? null : timeline.get(timeline.size() - 1);
        if (last != null && Arrays.equals(last.value, value)) {
            return 0;
        }
        timeline.add(new Held(seq, value));
        return ThreeWay.distance(value, difference.edited())
                - (last == null ? 0 : ThreeWay.distance(last.value, difference.edited()));
    }
}
