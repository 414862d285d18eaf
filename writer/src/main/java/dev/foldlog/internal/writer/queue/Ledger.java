package dev.foldlog.internal.writer.queue;

import dev.foldlog.internal.projector.state.View;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.hidden.Hidden;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One queue's bookkeeping, within one operation.
 *
 * <p>A cursor marks how far claims have read the collection. An item behind it is seen again only through its {@link
 * Ticket}, which waits in a <em>lane</em>: a hidden collection whose tickets all wait equally long, so that the order of
 * insertion is the order of waking. A claim therefore looks at the head of each lane, and never at what waits behind it.
 * That order holds only while the clock goes forwards, so the ledger also knows the latest time at which it filed a ticket.
 */
class Ledger {
    static final int DEFAULT_ATTEMPTS = 5;

    /** Clocks that differ by no more than this agree. Small corrections are common, and delay a ticket only as much. */
    static final long CLOCK_SLACK_MILLIS = 1000;

    /** A ticket, and the hidden collection that holds it. */
    record Filed(String place, Ticket ticket) {}

    final String pointer;
    final String dead;
    final String finished;
    final List<Lane> lanes = new ArrayList<>();
    long mostAttempts = DEFAULT_ATTEMPTS;
    long cursor;

    /** No ticket was filed later than this second. It is rounded, so that a busy queue seldom has to write it. */
    long latestMillis;

    final QueueItems items;

    /** The ledger's record in {@code $queues} as it was read, to tell whether it has to be written again. */
    final byte[] stored;

    private final Document document;

    Ledger(Document document, String pointer) {
        this.document = document;
        this.pointer = pointer;
        this.dead = Hidden.DEAD.forCollection(pointer);
        this.finished = Hidden.FINISHED.forCollection(pointer);
        this.items = new QueueItems(document, pointer);
        Entry entry = document.view().get(Hidden.QUEUES.collection(), pointer);
        this.stored = entry == null ? Entry.DELETED : entry.value();
        if (entry != null) {
            FlatArrayReader numbers = new FlatArrayReader(stored);
            mostAttempts = numbers.nextLong();
            cursor = numbers.nextLong();
            while (numbers.hasNext()) {
                long number = numbers.nextLong();
                if (numbers.hasNext()) {
                    addLane(number, numbers.nextLong());
                } else {
                    latestMillis = number;
                }
            }
            if (latestMillis == 0) {
                latestMillis = latestOfHeads();
            }
        }
    }

    /** Returns the record for {@code $queues}: {@code [attempts, cursor, (wait, start) for each lane, latest]}. */
    byte[] encode() {
        ByteSink out = new ByteSink(96).put('[').putAscii(Long.toString(mostAttempts));
        out.put(',').putAscii(Long.toString(cursor));
        for (Lane lane : lanes) {
            out.put(',').putAscii(Long.toString(lane.waitMillis)).put(',').putAscii(Long.toString(lane.start));
        }
        if (latestMillis != 0) {
            out.put(',').putAscii(Long.toString(latestMillis));
        }
        return out.put(']').copy();
    }

    /** A collection that is missing has an empty ledger. */
    static String pointerOf(Document document, Pointer collection) {
        return requireNonNullElse(document.find(collection), collection.text());
    }

    /** Returns whether a collection has been used as a queue. */
    static boolean exists(View view, String pointer) {
        return view.get(Hidden.QUEUES.collection(), pointer) != null;
    }

    /** Returns whether a time cannot have passed yet, so that one of the two clocks was wrong. */
    static boolean isAhead(long timeMillis, long nowMillis) {
        return timeMillis - nowMillis > CLOCK_SLACK_MILLIS;
    }

    /** Returns whether the item of a ticket that is due has no attempt left. */
    boolean isSpent(Entry item, Ticket ticket) {
        return ticket.attempts() >= mostAttempts && !items.isReplaced(item, ticket);
    }

    /** Returns null for a ticket that is dead or finished. */
    @Nullable
    Lane laneOf(Filed filed) {
        for (Lane lane : lanes) {
            if (lane.collection.equals(filed.place)) {
                return lane;
            }
        }
        return null;
    }

    /** Returns the hidden collections that hold tickets: the lanes, then the dead, then the finished. */
    List<String> places() {
        List<String> places = new ArrayList<>();
        lanes.forEach(lane -> places.add(lane.collection));
        places.add(dead);
        places.add(finished);
        return places;
    }

    /** Returns the ticket under a key, which may be that of an item since deleted. */
    @Nullable
    Filed find(String key) {
        for (int i = 0; i < lanes.size() + 2; i++) {
            String place = i < lanes.size() ? lanes.get(i).collection : i == lanes.size() ? dead : finished;
            Entry entry = document.view().get(place, key);
            if (entry != null) {
                return new Filed(place, Ticket.decode(entry.value()));
            }
        }
        return null;
    }

    /** Returns the ticket of this very item. */
    @Nullable
    Filed find(Entry item) {
        Filed filed = find(item.key());
        return filed != null && filed.ticket.position() == item.position() ? filed : null;
    }

    /** Stands in for the time of the latest ticket in a ledger of format 1, which does not hold that. */
    private long latestOfHeads() {
        long latest = 0;
        for (Lane lane : lanes) {
            Iterator<Entry> tickets = document.view().scan(lane.collection, lane.start);
            if (tickets.hasNext()) {
                latest = Math.max(
                        latest, lane.filedAtMillis(Ticket.decode(tickets.next().value())));
            }
        }
        return latest;
    }

    final Lane addLane(long waitMillis, long start) {
        Lane lane = new Lane(Hidden.lane(lanes.size(), pointer), waitMillis, start);
        lanes.add(lane);
        return lane;
    }
}
