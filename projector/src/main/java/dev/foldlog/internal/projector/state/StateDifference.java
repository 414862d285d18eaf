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
        emit(from, to, collection, false, cause, out);
    }

    /** Emits what gives the collections the same records in the same order of insertion, which queues depend on. */
    public static void between(View from, View to, Iterable<String> collections, Cause cause, Changes out) {
        for (String collection : collections) {
            emit(from, to, collection, true, cause, out);
        }
    }

    private static void emit(View from, View to, String collection, boolean inOrder, Cause cause, Changes out) {
        for (Entry entry : from.all(collection)) {
            if (to.get(collection, entry.key()) == null) {
                out.add(Event.delete(cause, collection, entry.key()));
            }
        }
        // A record can only be inserted at the end. So from the first record that is missing or out of order, every
        // record must be deleted and inserted again.
        long lastInPlace = -1;
        for (Entry wanted : to.all(collection)) {
            Entry present = from.get(collection, wanted.key());
            lastInPlace = present != null && present.position() > lastInPlace ? present.position() : Long.MAX_VALUE;
            boolean moves = inOrder && present != null && lastInPlace == Long.MAX_VALUE;
            if (moves) {
                out.add(Event.delete(cause, collection, wanted.key()));
            }
            if (moves || present == null || !Arrays.equals(present.value(), wanted.value())) {
                out.add(Event.put(cause, collection, wanted.key(), wanted.value()));
            }
        }
    }
}
