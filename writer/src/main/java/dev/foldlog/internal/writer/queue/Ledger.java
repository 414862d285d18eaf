package dev.foldlog.internal.writer.queue;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.document.Filter;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import java.util.ArrayList;
import java.util.Arrays;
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
final class Ledger {
    static final int DEFAULT_ATTEMPTS = 5;

    /** Clocks that differ by no more than this agree. Small corrections are common, and delay a ticket only as much. */
    static final long CLOCK_SLACK_MILLIS = 1000;

    /** Past this many lengths of wait, a ticket descends through lanes whose lengths are powers of two. */
    private static final int EXACT_LANES = 16;

    /** {@code start} is a position before which the lane holds nothing. */
    static final class Lane {
        final String collection;
        long waitMillis;
        long start;

        Lane(String collection, long waitMillis, long start) {
            this.collection = collection;
            this.waitMillis = waitMillis;
            this.start = start;
        }

        long filedAtMillis(Ticket ticket) {
            return ticket.wakeMillis() - waitMillis;
        }
    }

    /** Where an item stands, as the next claim would find it. */
    enum Standing {
        READY,
        LEASED,
        DELAYED,
        DEAD,
        FINISHED
    }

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

    private final DocumentEditor document;
    private final Cause cause;
    private final @Nullable Filter rule;
    private final byte[] stored;
    private boolean scheduled;

    Ledger(DocumentEditor document, String pointer, Cause cause) {
        this.document = document;
        this.pointer = pointer;
        this.cause = cause;
        this.dead = Hidden.DEAD.forCollection(pointer);
        this.finished = Hidden.FINISHED.forCollection(pointer);
        String ready = document.view().layout().readinessRule(pointer);
        this.rule = ready == null ? null : new Filter("", List.of(Filter.condition(ready)));
        Entry entry = document.view().get(Hidden.QUEUES.collection(), pointer);
        this.stored = entry == null ? Entry.DELETED : entry.value();
        if (entry != null) {
            Iterator<Json> numbers = Json.of(stored).elements().iterator();
            mostAttempts = numbers.next().longValue();
            cursor = numbers.next().longValue();
            while (numbers.hasNext()) {
                long number = numbers.next().longValue();
                if (numbers.hasNext()) {
                    addLane(number, numbers.next().longValue());
                } else {
                    latestMillis = number;
                }
            }
            if (latestMillis == 0) {
                latestMillis = latestOfHeads();
            }
        }
    }

    /** A collection that is missing has an empty ledger. */
    static Ledger of(DocumentEditor document, Pointer collection, Cause cause) {
        return new Ledger(document, requireNonNullElse(document.find(collection), collection.text()), cause);
    }

    /** Returns whether a time cannot have passed yet, so that one of the two clocks was wrong. */
    static boolean isAhead(long timeMillis, long nowMillis) {
        return timeMillis - nowMillis > CLOCK_SLACK_MILLIS;
    }

    boolean isReady(Entry item) {
        return rule == null || rule.keeps(document.readable(pointer, item));
    }

    boolean wasReady(Entry old) {
        return rule == null || rule.keeps(new Document(document.base()).readable(pointer, old));
    }

    byte[] value(Entry item) {
        return document.readable(pointer, item).value();
    }

    /** Returns the value of an entry from before this transaction. */
    byte[] oldValue(Entry old) {
        return new Document(document.base()).readable(pointer, old).value();
    }

    /** Returns whether an earlier transaction gave the item a new value, which no attempt has been made at. */
    boolean isReplaced(Entry item, Ticket ticket) {
        Entry old =
                ticket.claimSeq() == document.nextSeq() ? null : document.base().get(pointer, item.key());
        return ticket.isForOtherThan(old == null ? value(item) : oldValue(old));
    }

    /** Returns whether the item of a ticket that is due has no attempt left. */
    boolean isSpent(Entry item, Ticket ticket) {
        return ticket.attempts() >= mostAttempts && !isReplaced(item, ticket);
    }

    Standing standing(Entry item, long nowMillis) {
        Filed filed = find(item);
        if (filed == null) {
            return isReady(item) ? Standing.READY : Standing.FINISHED;
        }
        Lane lane = laneOf(filed);
        if (lane == null) {
            return filed.place.equals(dead) ? Standing.DEAD : Standing.FINISHED;
        }
        if (leftMillis(lane, filed.ticket, nowMillis) > 0) {
            return filed.ticket.claimSeq() > 0 ? Standing.LEASED : Standing.DELAYED;
        }
        return !isReady(item) ? Standing.FINISHED : isSpent(item, filed.ticket) ? Standing.DEAD : Standing.READY;
    }

    /** Returns how long a ticket has still to wait. One that was filed in the future has all its wait before it. */
    static long leftMillis(Lane lane, Ticket ticket, long nowMillis) {
        long filedAtMillis = lane.filedAtMillis(ticket);
        return ticket.dueMillis() - (isAhead(filedAtMillis, nowMillis) ? filedAtMillis : nowMillis);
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

    /** Makes the next claim read the collection and each lane from the start. */
    void rewind() {
        cursor = 0;
        lanes.forEach(lane -> lane.start = 0);
    }

    /** Takes over another ledger's settings and lanes. This one must hold no tickets. */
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

    void remove(String key, @Nullable Filed filed) {
        if (filed != null) {
            document.add(Event.delete(cause, filed.place, key));
        }
    }

    void file(String key, String place, Ticket ticket) {
        document.add(Event.put(cause, place, key, ticket.encode()));
    }

    /** Files a ticket that is due after a wait. The key must have no other. */
    void schedule(String key, Ticket ticket, long nowMillis, long waitMillis) {
        scheduled = true;
        Lane lane = laneFor(waitMillis);
        filedUpTo(Math.max(latestMillis, nowMillis));
        file(key, lane.collection, ticket.timed(nowMillis + waitMillis, nowMillis + lane.waitMillis));
    }

    /** Files the ticket of an attempt that failed: for another, or among the dead. */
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

    /** Like {@link #save}, for callers that can change the ledger only by scheduling, which most often they do not. */
    void saveIfScheduled() {
        if (scheduled) {
            save();
        }
    }

    /** Writes the cursor, the lanes and the settings, if they have changed. */
    void save() {
        ByteSink out = new ByteSink(96).putAscii("[" + mostAttempts + "," + cursor);
        lanes.forEach(lane -> out.putAscii("," + lane.waitMillis + "," + lane.start));
        if (latestMillis != 0) {
            out.put(',').putAscii(Long.toString(latestMillis));
        }
        byte[] value = out.put(']').copy();
        if (!Arrays.equals(value, stored)) {
            document.add(Event.put(cause, Hidden.QUEUES.collection(), pointer, value));
        }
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

    private Lane addLane(long waitMillis, long start) {
        Lane lane = new Lane(Hidden.lane(lanes.size(), pointer), waitMillis, start);
        lanes.add(lane);
        return lane;
    }
}
