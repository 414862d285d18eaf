package dev.foldlog.internal.writer.queue;

import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A ledger that can be changed. Tickets become events at once; the cursor, lanes and settings do at {@link #save}. */
final class LedgerEditor extends Ledger {
    /**
     * How many lanes may have a wait of any length. Beyond these, lanes have waits that are powers of two: a ticket
     * goes into the longest one that fits, and is filed again for the rest of its wait when it wakes.
     */
    private static final int EXACT_LANES = 16;

    private final DocumentEditor document;
    private final Cause cause;
    private boolean scheduled;

    LedgerEditor(DocumentEditor document, String pointer, Cause cause) {
        super(document, pointer);
        this.document = document;
        this.cause = cause;
    }

    /** Makes the next claim read the collection and each lane from the start. */
    void rewind() {
        cursor = 0;
        lanes.forEach(lane -> lane.start = 0);
    }

    /** Copies another ledger's settings and the waits of its lanes. This ledger must hold no tickets. */
    void imitate(Ledger other) {
        mostAttempts = other.mostAttempts;
        latestMillis = other.latestMillis;
        lanes.clear();
        other.lanes.forEach(lane -> addLane(lane.waitMillis, 0));
        rewind();
    }

    /** Notes that no ticket was filed later than this. */
    void filedUpTo(long timeMillis) {
        latestMillis = timeMillis - timeMillis % 1000;
    }

    void remove(String key, @Nullable Filed filed) {
        if (filed != null) {
            document.add(Event.delete(cause, filed.place(), key));
        }
    }

    void file(String key, String place, Ticket ticket) {
        document.add(Event.put(cause, place, key, ticket.encode()));
    }

    /** Files a ticket that is due after a wait. The caller must first remove any other ticket under that key. */
    void schedule(String key, Ticket ticket, long nowMillis, long waitMillis) {
        scheduled = true;
        Lane lane = laneFor(waitMillis);
        filedUpTo(Math.max(latestMillis, nowMillis));
        file(key, lane.collection, ticket.timed(nowMillis + waitMillis, nowMillis + lane.waitMillis));
    }

    /** Replaces any ticket under an item's key by one with all its attempts, which is due after a wait. */
    void renew(Entry item, long nowMillis, long waitMillis) {
        remove(item.key(), find(item.key()));
        schedule(item.key(), Ticket.fresh(item), nowMillis, waitMillis);
    }

    /** Files a ticket after a failed attempt: in a lane if an attempt is left, and otherwise among the dead. */
    void fail(String key, Ticket ticket, String reason, long nowMillis, long waitMillis) {
        Ticket failed = ticket.unclaimed(ticket.attempts(), reason);
        if (ticket.attempts() >= mostAttempts) {
            bury(key, failed, nowMillis);
        } else {
            schedule(key, failed, nowMillis, waitMillis);
        }
    }

    void bury(String key, Ticket failed, long nowMillis) {
        file(key, dead, failed.timed(nowMillis, nowMillis));
    }

    /** Saves only if {@link #schedule} was called, since that can add a lane. An ack usually has nothing to save. */
    void saveIfScheduled() {
        if (scheduled) {
            save();
        }
    }

    /** Writes the cursor, the lanes and the settings, if they have changed. */
    void save() {
        byte[] value = encode();
        if (!Arrays.equals(value, stored)) {
            document.add(Event.put(cause, Hidden.QUEUES.collection(), pointer, value));
        }
    }

    private Lane laneFor(long waitMillis) {
        for (Lane lane : lanes) {
            if (lane.waitMillis == waitMillis) {
                return lane;
            }
        }
        if (lanes.size() < EXACT_LANES || Long.bitCount(waitMillis) <= 1) {
            return addLane(waitMillis, 0);
        }
        for (Lane lane : lanes.subList(0, EXACT_LANES)) {
            if (!document.view().scan(lane.collection, lane.start).hasNext()) {
                lane.waitMillis = waitMillis;
                return lane;
            }
        }
        return laneFor(Long.highestOneBit(waitMillis));
    }
}
