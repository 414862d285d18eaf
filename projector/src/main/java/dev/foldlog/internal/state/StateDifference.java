package dev.foldlog.internal.state;

import dev.foldlog.internal.entry.Entry;
import dev.foldlog.internal.transaction.Event;
import java.util.Arrays;

/** The events that turn one state into another. */
public final class StateDifference {
    private StateDifference() {}

    /** Emits what gives one collection the same records, in whatever order. */
    public static void ofValues(View from, View to, String collection, String op, Changes out) {
        deletions(from, to, collection, op, out);
        for (Entry wanted : to.all(collection)) {
            Entry present = from.get(collection, wanted.key());
            if (present == null || !Arrays.equals(present.value(), wanted.value())) {
                out.add(Event.put(op, collection, wanted.key(), wanted.value()));
            }
        }
    }

    private static void deletions(View from, View to, String collection, String op, Changes out) {
        for (Entry entry : from.all(collection)) {
            if (to.get(collection, entry.key()) == null) {
                out.add(Event.delete(op, collection, entry.key()));
            }
        }
    }

    /** Emits what gives the collections the same records in the same order of insertion, which queues rest on. */
    public static void between(View from, View to, Iterable<String> collections, String op, Changes out) {
        for (String collection : collections) {
            deletions(from, to, collection, op, out);
            // From the first record that is out of place, all must be inserted again.
            long lastInPlace = -1;
            for (Entry wanted : to.all(collection)) {
                Entry present = from.get(collection, wanted.key());
                lastInPlace = present != null && present.position() > lastInPlace ? present.position() : Long.MAX_VALUE;
                boolean moves = present != null && lastInPlace == Long.MAX_VALUE;
                if (moves) {
                    out.add(Event.delete(op, collection, wanted.key()));
                }
                if (moves || present == null || !Arrays.equals(present.value(), wanted.value())) {
                    out.add(Event.put(op, collection, wanted.key(), wanted.value()));
                }
            }
        }
    }
}
