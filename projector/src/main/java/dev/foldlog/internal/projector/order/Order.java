package dev.foldlog.internal.projector.order;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.entry.Lookahead;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.projector.state.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Reads records in the file's order. That is the order of insertion, except for records that were given a {@link Place}
 * in the hidden collection {@code $orderPOINTER}. Moving a record does not change its position, because checkpoints and
 * queues depend on positions.
 */
public final class Order {

    /** The next record of one of the sources that are being merged, and the rest of that source. */
    private record Front(Placed first, Iterator<Placed> rest) {}

    private record GivenPlace(String key, Place place, long position) {}

    private Order() {}

    /** Returns the name of the hidden collection that holds a collection's places. */
    public static String placesOf(String pointer) {
        return Hidden.ORDER.forCollection(pointer);
    }

    /** Returns the records of one collection. */
    public static Iterable<Entry> records(View view, String pointer) {
        return view.changedAt(placesOf(pointer)) == 0
                ? view.all(pointer)
                : () -> Lookahead.map(across(view, List.of(pointer)), Placed::entry);
    }

    /** Returns the records of several collections in one order, as a TDL file has them. */
    public static Iterator<Placed> across(View view, List<String> pointers) {
        List<Iterator<Placed>> sources = new ArrayList<>();
        for (String pointer : pointers) {
            addSources(view, pointer, sources);
        }
        return sources.size() == 1 ? sources.get(0) : merged(sources);
    }

    /**
     * Returns the collections whose records share one order with those at {@code pointer}. In JSON that is only the
     * collection itself. In TDL it is every tag, because commands of different tags are interleaved.
     */
    public static List<String> orderedWith(View view, String pointer) {
        if (!view.layout().isTdl()) {
            return List.of(pointer);
        }
        List<String> tags = new ArrayList<>();
        view.all("").forEach(tag -> tags.add(Pointer.child("", tag.key())));
        return tags;
    }

    public static Place placeOf(View view, String pointer, Entry record) {
        Entry given = view.get(placesOf(pointer), record.key());
        return given != null && belongsTo(given, record)
                ? Place.decode(Json.of(given.value()))
                : Place.of(record.position());
    }

    /**
     * Returns whether a place was given to this record, and not to an earlier one with the same key. A plain delete
     * reads no state, so it leaves the deleted record's place behind.
     */
    private static boolean belongsTo(Entry given, Entry record) {
        return given.version() >= record.bornAt();
    }

    private static void addSources(View view, String pointer, List<Iterator<Placed>> sources) {
        List<GivenPlace> places = new ArrayList<>();
        for (Entry given : view.all(placesOf(pointer))) {
            Entry record = view.get(pointer, given.key());
            if (record != null && belongsTo(given, record)) {
                places.add(new GivenPlace(given.key(), Place.decode(Json.of(given.value())), record.position()));
            }
        }
        long[] displaced = new long[places.size()];
        Arrays.setAll(displaced, i -> places.get(i).position);
        Arrays.sort(displaced);
        sources.add(Lookahead.map(
                view.scan(pointer, 0),
                entry -> Arrays.binarySearch(displaced, entry.position()) >= 0
                        ? null
                        : new Placed(pointer, entry, null)));
        if (!places.isEmpty()) {
            places.sort(Comparator.comparing(GivenPlace::place).thenComparingLong(GivenPlace::position));
            sources.add(Lookahead.map(
                    places.iterator(),
                    given -> new Placed(pointer, requireNonNull(view.get(pointer, given.key)), given.place)));
        }
    }

    private static Iterator<Placed> merged(List<Iterator<Placed>> sources) {
        Queue<Front> fronts = new PriorityQueue<>((left, right) -> Placed.compare(left.first, right.first));
        sources.forEach(source -> offer(fronts, source));
        return new Lookahead<>() {
            @Override
            protected @Nullable Placed advance() {
                Front front = fronts.poll();
                if (front == null) {
                    return null;
                }
                offer(fronts, front.rest);
                return front.first;
            }
        };
    }

    private static void offer(Queue<Front> fronts, Iterator<Placed> source) {
        if (source.hasNext()) {
            fronts.add(new Front(source.next(), source));
        }
    }
}
