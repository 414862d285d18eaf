package dev.foldlog.internal.writer.queue;

import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.entry.Position;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import java.util.List;
import java.util.function.LongPredicate;

/** Makes tickets fit their items again after a repair, which gives restored records new positions. */
public final class QueueRepair {
    private QueueRepair() {}

    /**
     * Returns the events that correct the tickets and ledgers of every queue.
     *
     * @param repaired the state of the new log
     * @param salvaged the same records, with versions and positions in the order in which they were first written
     * @param isLost says whether the transaction at a seq was lost
     */
    public static List<Event> events(Cause cause, View repaired, View salvaged, LongPredicate isLost) {
        DocumentEditor document = new DocumentEditor(repaired);
        for (String pointer : QueueAdmin.pointers(repaired)) {
            LedgerEditor ledger = new LedgerEditor(document, pointer, cause);
            List<String> places = ledger.places();
            for (String place : places) {
                for (Entry entry : salvaged.all(place)) {
                    Ticket ticket = Ticket.decode(entry.value());
                    Entry item = salvaged.get(pointer, entry.key());
                    // An item that was added after the ticket was written is a different item with the same key. The
                    // exception is an item whose transaction was lost, and which the repair restored from the file.
                    boolean fits = item != null
                            && (item.bornAt() <= entry.version() || isLost.test(Position.seqOf(ticket.position())));
                    Entry restored = repaired.get(pointer, entry.key());
                    if (restored == null || !fits || isSuperseded(salvaged, places, entry)) {
                        ledger.remove(entry.key(), new Ledger.Filed(place, ticket));
                    } else if (restored.position() != ticket.position()) {
                        ledger.file(entry.key(), place, ticket.at(restored.position()));
                    }
                }
            }
            // Claims must read the queue from the start, or they would never find an item whose ticket was lost.
            ledger.rewind();
            ledger.save();
        }
        return document.events();
    }

    /** A key has two tickets if the transaction that removed the older one was lost. */
    private static boolean isSuperseded(View salvaged, List<String> places, Entry ticket) {
        return places.stream()
                .map(place -> salvaged.get(place, ticket.key()))
                .anyMatch(other -> other != null && other.version() > ticket.version());
    }
}
