package dev.foldlog.internal.compactor.merge;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.order.Order;
import dev.foldlog.internal.projector.order.Place;
import dev.foldlog.internal.projector.order.Placed;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Two records that a save has in the opposite order to the one that the file showed. The history of their places tells
 * whether they once stood as the save has them, so that a stale copy would explain the move. A record that was made
 * again, or given another key, has lost its earlier places, so until then the two may have stood in either order.
 */
final class SwappedPair {
    /** One of the two records, with the places that the log gave it and the number of its copies, both by seq. */
    private record Track(Placed record, NavigableMap<Long, Place> places, NavigableMap<Long, Integer> copies) {
        Track(Placed record) {
            this(record, new TreeMap<>(), new TreeMap<>(Map.of(0L, 0)));
        }

        long bornAt() {
            return record.entry().bornAt();
        }

        byte[] row() {
            return EditedRecord.valueOf(record.entry().value());
        }

        Placed at(long seq) {
            Map.Entry<Long, Place> given = places.floorEntry(seq);
            return new Placed(record.pointer(), record.entry(), given == null ? null : given.getValue());
        }

        void count(PastValues.PastChange change, Predicate<byte @Nullable []> isCopy) {
            boolean is = isCopy.test(change.after());
            if (isCopy.test(change.before()) != is) {
                copies.put(change.seq(), copies.lastEntry().getValue() + (is ? 1 : -1));
            }
        }

        boolean existedAt(long seq) {
            return copies.floorEntry(seq).getValue() > 0;
        }
    }

    private final Track first;
    private final Track second;
    private final Predicate<String> keyless;

    /** Up to this seq their container was a single value, whose split gave the records their positions. */
    private long unsplitUntil;

    /** The last seq at which that single value was replaced while it may have had the order of the save, or 0. */
    private long replacedSeq;

    /** Takes the records in the save's order. */
    SwappedPair(Placed first, Placed second, Predicate<String> keyless) {
        this.first = new Track(first);
        this.second = new Track(second);
        this.keyless = keyless;
    }

    /** Returns the seq at which the younger of the two got its position. */
    long bornAt() {
        return Math.max(first.bornAt(), second.bornAt());
    }

    void watchIn(PastValues past) {
        for (Track track : List.of(first, second)) {
            String pointer = track.record.pointer();
            String key = track.record.entry().key();
            past.watch(Order.placesOf(pointer), key, change -> {
                byte[] place = change.after();
                // A place from before the record was made belongs to an earlier record with the same key.
                if (place != null && change.version() >= track.bornAt()) {
                    track.places.put(change.seq(), Place.decode(Json.of(place)));
                }
            });
            if (keyless.test(pointer)) {
                byte[] row = track.row();
                past.watchRowsLike(pointer, row, change -> track.count(change, value -> Arrays.equals(value, row)));
            } else {
                past.watch(pointer, key, change -> track.count(change, Objects::nonNull));
            }
        }
        Pointer container = Pointer.stored(first.record.pointer());
        if (!container.isRoot()) {
            past.watch(container.parent().text(), container.last(), change -> {
                if (isUnsplit(change.after())) {
                    unsplitUntil = Long.MAX_VALUE;
                    if (bothExistedBefore(change.seq()) && !hasShownOrder(change.before())) {
                        replacedSeq = change.seq();
                    }
                } else if (isUnsplit(change.before())) {
                    unsplitUntil = change.seq();
                }
            });
        }
    }

    /**
     * Returns the last seq before which the two may have stood as the save has them, or 0. If either was placed in the
     * history that is gone, or may have been made again there, they may have stood in any order until {@code goneSeq}.
     */
    long undoneSeq(long knownSeq, long goneSeq) {
        long undone = replacedSeq;
        for (Track track : List.of(first, second)) {
            if (track.at(goneSeq).given() != null || !RowPairs.existedAt(track.record.entry(), knownSeq)) {
                undone = Math.max(undone, goneSeq);
            }
            Stream<Long> moves = track.places.keySet().stream()
                    .filter(seq -> seq > bornAt() && Placed.compare(first.at(seq - 1), second.at(seq - 1)) < 0);
            // A record that existed just before it got its position was rekeyed, or deleted and put in one transaction.
            Stream<Long> lostPlaces = Stream.concat(track.copies.keySet().stream(), Stream.of(track.bornAt()))
                    .filter(seq ->
                            seq == track.bornAt() ? seq > unsplitUntil : seq < track.bornAt() && !track.existedAt(seq))
                    .filter(this::bothExistedBefore);
            undone = Stream.concat(moves, lostPlaces).reduce(undone, Math::max);
        }
        return undone;
    }

    private boolean bothExistedBefore(long seq) {
        return seq > 0 && first.existedAt(seq - 1) && second.existedAt(seq - 1);
    }

    private boolean hasShownOrder(byte @Nullable [] container) {
        Json old = RecordFields.tree(container);
        List<String> rows = old != null && old.isArray()
                ? old.elements().stream().map(Json::toString).toList()
                : List.of();
        int secondAt = rows.lastIndexOf(Json.of(second.row()).toString());
        return secondAt >= 0 && secondAt < rows.indexOf(Json.of(first.row()).toString());
    }

    private static boolean isUnsplit(byte @Nullable [] container) {
        return container != null && !Arrays.equals(container, EditedRecord.COLLECTION);
    }
}
