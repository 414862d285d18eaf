package dev.foldlog.internal.projector.state;

import dev.foldlog.internal.log.transaction.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Cuts a long run of events into transactions, so that memory does not grow with it. */
public final class Batches implements Changes {
    private static final long TRANSACTION_BYTES =
            Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 32);

    private final Consumer<List<Event>> out;
    private final List<Event> events = new ArrayList<>();
    private long weight;
    private long count;

    public Batches(Consumer<List<Event>> out) {
        this.out = out;
    }

    @Override
    public void add(Event event) {
        // A transaction is never ended just before a layout event. A collection's shape comes right after its record in
        // the parent, and no seq may show that record without the shape.
        if (weight > TRANSACTION_BYTES && !event.collection().equals(Event.LAYOUT)) {
            flush();
        }
        events.add(event);
        weight += event.weight() + 64;
    }

    /** Ends the transaction, if it has events. */
    public void flush() {
        if (!events.isEmpty()) {
            out.accept(events);
            events.clear();
            weight = 0;
            count++;
        }
    }

    /** Returns the number of transactions so far. */
    public long count() {
        return count;
    }
}
