package dev.foldlog.internal.queue;

import dev.foldlog.internal.document.Document;
import dev.foldlog.internal.entry.Entry;
import dev.foldlog.internal.state.View;
import dev.foldlog.internal.transaction.Event;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Keeps a queue true to writes that know nothing of it. */
public final class QueueUpkeep {
    private static final Pattern BOOKKEEPING = Pattern.compile("\\$(queues|lane|dead|finished)");

    private QueueUpkeep() {}

    /** Returns whether an event is a queue's bookkeeping, which names records by their positions. */
    public static boolean isBookkeeping(Event event) {
        return event.hidden() && BOOKKEEPING.matcher(event.collection()).lookingAt();
    }

    /** Adds what a transaction's events mean for queues. {@code before} is the state without them. */
    public static void after(Document document, View before, long nowMillis) {
        if (document.events().isEmpty()) {
            return;
        }
        Map<String, Boolean> queues = new HashMap<>();
        Map<String, Ledger> ledgers = new LinkedHashMap<>();
        for (Event event : List.copyOf(document.events())) {
            boolean matters = event.kind() == Event.Kind.PUT
                    && !event.hidden()
                    && queues.computeIfAbsent(
                            event.collection(), pointer -> before.get(Ledger.QUEUES, pointer) != null);
            Entry old = matters ? before.get(event.collection(), event.key()) : null;
            Entry item = old == null ? null : document.view().get(event.collection(), event.key());
            if (old != null && item != null) {
                follow(
                        ledgers.computeIfAbsent(
                                event.collection(), pointer -> new Ledger(document, pointer, event.op())),
                        event.op(),
                        old,
                        item,
                        nowMillis);
            }
        }
        ledgers.values().forEach(Ledger::save);
    }

    private static void follow(Ledger ledger, String op, Entry old, Entry item, long nowMillis) {
        Ledger.Filed filed = ledger.find(old);
        // An item that only moved, as in a sorted array, is still the same item. One that was enqueued again is not.
        if (filed != null && old.position() != item.position() && !op.equals("enqueue")) {
            ledger.file(item.key(), filed.place(), filed.ticket().at(item.position()));
        }
        filed = ledger.find(item);
        if ((filed == null || filed.place().equals(ledger.finished))
                && !op.equals("ack")
                && !ledger.isReady(old)
                && ledger.isReady(item)) {
            ledger.remove(item.key(), ledger.find(item.key()));
            ledger.schedule(item.key(), Ticket.fresh(item), nowMillis, 0);
        }
    }
}
