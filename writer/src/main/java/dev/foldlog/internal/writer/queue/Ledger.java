package dev.foldlog.internal.writer.queue;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.projector.state.View;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One queue's bookkeeping, as read for one operation. {@link LedgerEditor} changes it.
 *
 * <p>The <em>cursor</em> marks how far claims have read the collection. An item before the cursor is found again only
 * through its {@link Ticket}. The ticket of a leased or delayed item waits in a {@link Lane}, and that of a dead or
 * finished item is in a hidden collection of its own.
 *
 * <p>The tickets of a lane wake in order, so a claim reads each lane only up to the first ticket that still waits. That
 * order holds only while the clock goes forwards. To notice when the clock has gone back, the ledger also holds the
 * latest time at which a ticket was filed.
 */
class Ledger {
    static final int DEFAULT_ATTEMPTS = 5;

    /**
     * A clock that goes back by no more than this is ignored. Small corrections are common, and delay a ticket only by
     * that much.
     */
    static final long CLOCK_SLACK_MILLIS = 1000;

    /** A ticket, and the hidden collection that holds it. */
    record Filed(String place, Ticket ticket) {}

    final String pointer;
    final String dead;
    final String finished;
    final List<Lane> lanes = new ArrayList<>();
    long mostAttempts = DEFAULT_ATTEMPTS;
    long cursor;

    /** The last second in which a ticket was filed. It is rounded down, so that a busy queue seldom has to write it. */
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

    /** Returns the pointer of a queue. A collection that is missing goes by its path, and has an empty ledger. */
    static String pointerOf(Document document, Pointer collection) {
        return requireNonNullElse(document.find(collection), collection.text());
    }

    /** Returns whether a collection has been used as a queue. */
    static boolean exists(View view, String pointer) {
        return view.get(Hidden.QUEUES.collection(), pointer) != null;
    }

    /** Returns whether a time that should be past lies in the future, which means that the clock has gone back. */
    static boolean isAhead(long timeMillis, long nowMillis) {
        return timeMillis - nowMillis > CLOCK_SLACK_MILLIS;
    }

    /** Returns whether an item has used up its attempts. A replaced value starts with all of them again. */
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

    /** Returns the ticket under a key. It may belong to an earlier item with that key, which has been deleted. */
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

    /** Returns the item's own ticket, and ignores one that an earlier item with the same key left behind. */
    @Nullable
    Filed find(Entry item) {
        Filed filed = find(item.key());
        return filed != null && filed.ticket.position() == item.position() ? filed : null;
    }

    /** Estimates {@link #latestMillis} from the first ticket of each lane, since format 1 did not store it. */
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
