package dev.foldlog.internal.queue;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.internal.bytes.ByteSink;
import dev.foldlog.internal.document.Document;
import dev.foldlog.internal.document.Filter;
import dev.foldlog.internal.entry.Entry;
import dev.foldlog.internal.json.Json;
import dev.foldlog.internal.json.Pointer;
import dev.foldlog.internal.transaction.Event;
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
 */
final class Ledger {
    static final String QUEUES = "$queues";
    static final int DEFAULT_ATTEMPTS = 5;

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
    }

    /** A ticket, and the hidden collection that holds it. */
    record Filed(String place, Ticket ticket) {}

    final String pointer;
    final String dead;
    final String finished;
    final List<Lane> lanes = new ArrayList<>();
    long mostAttempts = DEFAULT_ATTEMPTS;
    long cursor;

    private final Document document;
    private final String op;
    private final @Nullable Filter rule;
    private final byte[] stored;

    Ledger(Document document, String pointer, String op) {
        this.document = document;
        this.pointer = pointer;
        this.op = op;
        this.dead = "$dead" + pointer;
        this.finished = "$finished" + pointer;
        String ready = document.view().layout().readinessRule(pointer);
        this.rule = ready == null ? null : new Filter("", List.of(Filter.condition(ready)));
        Entry entry = document.view().get(QUEUES, pointer);
        this.stored = entry == null ? Entry.DELETED : entry.value();
        if (entry != null) {
            Iterator<Json> numbers = Json.of(stored).elements().iterator();
            mostAttempts = numbers.next().longValue();
            cursor = numbers.next().longValue();
            while (numbers.hasNext()) {
                addLane(numbers.next().longValue(), numbers.next().longValue());
            }
        }
    }

    /** A collection that is missing has an empty ledger. */
    static Ledger of(Document document, Pointer collection, String op) {
        return new Ledger(document, requireNonNullElse(document.find(collection), collection.text()), op);
    }

    boolean isReady(Entry item) {
        return rule == null || rule.keeps(document.readable(pointer, item));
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
            document.add(Event.delete(op, filed.place, key));
        }
    }

    void file(String key, String place, Ticket ticket) {
        document.add(Event.put(op, place, key, ticket.encode()));
    }

    /** Files a ticket that is due after a wait. The key must have no other. */
    void schedule(String key, Ticket ticket, long nowMillis, long waitMillis) {
        Lane lane = laneFor(waitMillis);
        file(key, lane.collection, ticket.timed(nowMillis + waitMillis, nowMillis + lane.waitMillis));
    }

    /** Files the ticket of an attempt that failed: for another, or among the dead. */
    void fail(String key, Ticket ticket, String reason, long nowMillis, long waitMillis) {
        Ticket failed = ticket.with(ticket.attempts(), 0, reason);
        if (ticket.attempts() >= mostAttempts) {
            file(key, dead, failed.timed(nowMillis, nowMillis));
        } else {
            schedule(key, failed, nowMillis, waitMillis);
        }
    }

    /** Writes the cursor, the lanes and the settings, if they have changed. */
    void save() {
        ByteSink out = new ByteSink(96).putAscii("[" + mostAttempts + "," + cursor);
        lanes.forEach(lane -> out.putAscii("," + lane.waitMillis + "," + lane.start));
        byte[] value = out.put(']').copy();
        if (!Arrays.equals(value, stored)) {
            document.add(Event.put(op, QUEUES, pointer, value));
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

    private Lane addLane(long waitMillis, long start) {
        Lane lane = new Lane("$lane" + lanes.size() + pointer, waitMillis, start);
        lanes.add(lane);
        return lane;
    }
}
