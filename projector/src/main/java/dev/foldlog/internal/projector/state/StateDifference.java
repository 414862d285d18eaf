package dev.foldlog.internal.projector.state;

import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.entry.Entry;
import java.util.Arrays;

/** The events that turn one state into another. */
public final class StateDifference {
    private StateDifference() {}

    /** Emits what gives one collection the same records, in whatever order. */
    public static void ofValues(View from, View to, String collection, Cause cause, Changes out) {
        deletions(from, to, collection, cause, out);
        for (Entry wanted : to.all(collection)) {
            Entry present = from.get(collection, wanted.key());
            if (present == null || !Arrays.equals(present.value(), wanted.value())) {
                out.add(Event.put(cause, collection, wanted.key(), wanted.value()));
            }
        }
    }

    private static void deletions(View from, View to, String collection, Cause cause, Changes out) {
        for (Entry entry : from.all(collection)) {
            if (to.get(collection, entry.key()) == null) {
                out.add(Event.delete(cause, collection, entry.key()));
            }
        }
    }

    /** Emits what gives the collections the same records in the same order of insertion, which queues rest on. */
    public static void between(View from, View to, Iterable<String> collections, Cause cause, Changes out) {
        for (String collection : collections) {
            deletions(from, to, collection, cause, out);
            // From the first record that is out of place, all must be inserted again.
            long lastInPlace = -1;
            for (Entry wanted : to.all(collection)) {
                Entry present = from.get(collection, wanted.key());
                lastInPlace = present != null && present.position() > lastInPlace ? present.position() : Long.MAX_VALUE;
                boolean moves = present != null && lastInPlace == Long.MAX_VALUE;
                if (moves) {
                    out.add(Event.delete(cause, collection, wanted.key()));
                }
                if (moves || present == null || !Arrays.equals(present.value(), wanted.value())) {
                    out.add(Event.put(cause, collection, wanted.key(), wanted.value()));
                }
            }
        }
    }
}
