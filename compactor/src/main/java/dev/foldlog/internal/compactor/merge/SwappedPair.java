package dev.foldlog.internal.compactor.merge;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.order.Order;
import dev.foldlog.internal.projector.order.Place;
import dev.foldlog.internal.projector.order.Placed;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Two records that a save has in the opposite order to the one that the file showed. The history of their places tells
 * whether they once stood as the save has them, so that a stale copy would explain the move.
 */
final class SwappedPair {
    /** One of the two records, and the places that the log gave it, by seq. */
    private record Track(String pointer, String key, long position, long bornAt, NavigableMap<Long, Place> places) {
        Track(String pointer, Entry record) {
            this(pointer, record.key(), record.position(), record.bornAt(), new TreeMap<>());
        }

        Place placeAt(long seq) {
            Map.Entry<Long, Place> given = places.floorEntry(seq);
            return given == null ? Place.of(position) : given.getValue();
        }
    }

    private final Track first;
    private final Track second;

    /** Takes the records in the save's order. */
    SwappedPair(Placed first, Placed second) {
        this.first = new Track(first.pointer(), first.entry());
        this.second = new Track(second.pointer(), second.entry());
    }

    void watchIn(PastValues past) {
        for (Track track : List.of(first, second)) {
            past.watch(Order.placesOf(track.pointer), track.key, change -> {
                byte[] place = change.after();
                // A place from before the record was made belongs to an earlier record with the same key.
                if (place != null && change.version() >= track.bornAt) {
                    track.places.put(change.seq(), Place.decode(Json.of(place)));
                }
            });
        }
    }

    /**
     * Returns the last seq before which the two stood as the save has them, or 0. If either was placed in the history
     * that was pruned at {@code baseSeq}, they may have stood in any order until then.
     */
    long undoneSeq(long baseSeq) {
        return Stream.concat(first.places.keySet().stream(), second.places.keySet().stream())
                .filter(seq ->
                        seq == baseSeq || (seq > Math.max(first.bornAt, second.bornAt) && stoodAsSavedAt(seq - 1)))
                .reduce(0L, Math::max);
    }

    /** Two records may have been given the same place, and then the older one comes first. */
    private boolean stoodAsSavedAt(long seq) {
        int byPlace = first.placeAt(seq).compareTo(second.placeAt(seq));
        return byPlace != 0 ? byPlace < 0 : first.position < second.position;
    }
}
