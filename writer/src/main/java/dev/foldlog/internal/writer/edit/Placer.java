package dev.foldlog.internal.writer.edit;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.rows.RisingRun;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.order.Order;
import dev.foldlog.internal.projector.order.Place;
import dev.foldlog.internal.projector.order.Placed;
import dev.foldlog.internal.projector.state.Changes;
import dev.foldlog.internal.projector.state.Draft;
import dev.foldlog.internal.projector.state.View;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * Moves records within the file. An instance finds unused {@link Place}s among collections that share one order. Not
 * thread-safe.
 */
public final class Placer {

    /** A record by its collection and its stored key. */
    public record Name(String pointer, String key) {}

    private final NavigableSet<Place> taken = new TreeSet<>();

    public Placer(View view, List<String> pointers) {
        for (String pointer : pointers) {
            view.all(Order.placesOf(pointer)).forEach(given -> taken.add(Place.decode(Json.of(given.value()))));
        }
    }

    /** Returns an unused place directly after {@code predecessor}, and marks it as used. */
    public Place after(Place predecessor) {
        Place place = predecessor.followerBefore(taken.higher(predecessor));
        taken.add(place);
        return place;
    }

    /**
     * Moves a record. Followers do not see events about places, so the record is also put again with the same value,
     * unless this transaction has already written it.
     */
    static void move(Draft draft, Changes out, String pointer, String key, Place place) {
        Entry record = requireNonNull(draft.get(pointer, key));
        if (record.version() != draft.seq() && !endsWithMove(draft.events(), pointer, key)) {
            out.add(draft.keeping(Event.put(Cause.MOVE, pointer, key, record.value()), record.version()));
        }
        out.add(Event.put(
                Cause.MOVE, Order.placesOf(pointer), key, place.encode().toBytes()));
    }

    /**
     * Returns whether the last event is a move's put of this record. An outside edit that both moves and respells a
     * record makes such a put, and the record's version does not reveal that, because the put keeps the old version.
     */
    private static boolean endsWithMove(List<Event> events, String pointer, String key) {
        Event last = events.isEmpty() ? null : events.get(events.size() - 1);
        return last != null
                && last.cause() == Cause.MOVE
                && last.collection().equals(pointer)
                && last.key().equals(key);
    }

    /** Brings all the records of {@code pointers} into the {@code wanted} order, and moves as few as that takes. */
    static void arrange(Draft draft, Changes out, List<String> pointers, List<Name> wanted) {
        Map<Name, Integer> wantedIndexes = new HashMap<>();
        wanted.forEach(name -> wantedIndexes.put(name, wantedIndexes.size()));
        int[] ranks = new int[wanted.size()];
        Place[] places = new Place[wanted.size()];
        boolean[] isNew = new boolean[wanted.size()];
        int rank = 0;
        for (Iterator<Placed> records = Order.across(draft, pointers); records.hasNext(); rank++) {
            Placed record = records.next();
            int index = requireNonNull(
                    wantedIndexes.get(new Name(record.pointer(), record.entry().key())));
            ranks[index] = rank;
            places[index] = record.place();
            isNew[index] = record.entry().bornAt() == draft.seq();
        }
        // On a cluster, a new record's position is not known until it is logged, so no other place may be derived from
        // it. New records therefore stay where they are only if they are at the very end; the others are moved.
        int end = wanted.size();
        while (end > 0 && isNew[end - 1] && (end == wanted.size() || ranks[end - 1] < ranks[end])) {
            end--;
        }
        int[] candidates = new int[end];
        Arrays.setAll(candidates, i -> isNew[i] ? -1 : ranks[i]);
        BitSet staying = RisingRun.longest(candidates);
        Placer placer = new Placer(draft, pointers);
        for (int i = staying.nextClearBit(0); i < end; i = staying.nextClearBit(i + 1)) {
            places[i] = placer.after(i == 0 ? Place.TOP : places[i - 1]);
            move(draft, out, wanted.get(i).pointer, wanted.get(i).key, places[i]);
        }
    }
}
