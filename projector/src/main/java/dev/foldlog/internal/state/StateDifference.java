package dev.foldlog.internal.state;

import dev.foldlog.internal.entry.Entry;
import dev.foldlog.internal.transaction.Event;
import java.util.Arrays;

/** The events that turn one state into another, order included. */
public final class StateDifference {
    private StateDifference() {}

    public static void between(View from, View to, Iterable<String> collections, String op, Changes out) {
        for (String collection : collections) {
            for (Entry entry : from.all(collection)) {
                if (to.get(collection, entry.key()) == null) {
                    out.add(Event.delete(op, collection, entry.key()));
                }
            }
            // Order is that of insertion, so from the first record that is out of place, all must be inserted again.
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
