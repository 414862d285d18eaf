package dev.foldlog.internal.queue;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.document.Document;
import dev.foldlog.internal.entry.Entry;
import dev.foldlog.internal.json.Json;
import dev.foldlog.internal.json.JsonEquality;
import dev.foldlog.internal.json.Pointer;
import dev.foldlog.internal.operation.Revert;
import dev.foldlog.internal.order.Placer;
import dev.foldlog.internal.state.View;
import dev.foldlog.internal.transaction.Event;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Keeps a queue true to writes that know nothing of it.
 *
 * <p>A ticket holds a digest of the value that was claimed, and an item with any other value is new work. So a plain put
 * needs no state to be noticed. A <em>note</em> is a write that must not make the item run again, and here its ticket gets
 * the new digest. Notes are the writes that build on the value, and all writes of a transaction that handles the ticket.
 */
public final class QueueUpkeep {
    private static final Pattern BOOKKEEPING = Pattern.compile("\\$(queues|lane|dead|finished)");

    /** The operations that build on a value, and those that only make room for them. */
    private static final Set<String> NOTES = Set.of("merge", "patch", "increment", Document.CREATE, Placer.MOVE);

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
        List<Event> events = List.copyOf(document.events());
        Set<String> relocated = Relocation.follow(document, events);
        Map<String, Boolean> queues = new HashMap<>();
        Predicate<String> isQueue = collection -> queues.computeIfAbsent(
                collection, pointer -> before.get(Ledger.QUEUES, pointer) != null && !relocated.contains(pointer));
        Map<ItemName, List<String>> ops = new LinkedHashMap<>();
        List<Event> byReceipt = new ArrayList<>(0);
        for (Event event : events) {
            if (event.hidden() && Lease.OPS.contains(event.op())) {
                byReceipt.add(event);
            }
            if (!event.hidden() && !event.op().equals(Document.SPLIT)) {
                for (ItemName name : ItemName.holding(event.collection(), event.key(), isQueue)) {
                    ops.computeIfAbsent(name, first -> new ArrayList<>(1)).add(event.op());
                }
            }
        }
        Map<String, Ledger> ledgers = new LinkedHashMap<>();
        ops.forEach((name, itsOps) -> {
            if (!byReceipt.isEmpty() && !Lease.OPS.containsAll(itsOps)) {
                keepNewWork(document, before, name, byReceipt);
            }
            Entry item = document.view().get(name.pointer(), name.key());
            Entry old = item == null ? null : before.get(name.pointer(), name.key());
            if (old != null && item != null) {
                Ledger ledger = ledgers.computeIfAbsent(
                        name.pointer(), pointer -> new Ledger(document, pointer, itsOps.get(0)));
                keepNote(document, ledger, itsOps, old, item);
                follow(ledger, itsOps, old, item, nowMillis);
            }
        });
        ledgers.values().forEach(Ledger::saveIfScheduled);
    }

    /**
     * Takes back what a worker wrote to its item along with its receipt, if the item had been replaced. The write is about
     * the value that was claimed, and would finish or overwrite one that nobody has worked on.
     */
    private static void keepNewWork(Document document, View before, ItemName name, List<Event> byReceipt) {
        Entry old = before.get(name.pointer(), name.key());
        if (old == null || document.view().layout().shape(name.pointer()) == null) {
            return;
        }
        Ledger earlier = new Ledger(new Document(before), name.pointer(), "");
        Ledger.Filed filed = earlier.find(old);
        if (filed != null
                && earlier.isReplaced(old, filed.ticket())
                && byReceipt.stream()
                        .anyMatch(event -> event.key().equals(name.key())
                                && event.collection().equals(filed.place()))) {
            document.put(
                    Revert.OP, Pointer.stored(name.pointer()), name.key(), earlier.value(old), Document.Reach.FORCE);
        }
    }

    private static void keepNote(Document document, Ledger ledger, List<String> ops, Entry old, Entry item) {
        Ledger.Filed filed = ledger.find(old);
        if (filed == null || ledger.laneOf(filed) == null) {
            return;
        }
        byte[] value = ledger.value(item);
        // A note on a value that has replaced the claimed one leaves it new work.
        if (!filed.ticket().isForOtherThan(value) || filed.ticket().isForOtherThan(ledger.oldValue(old))) {
            return;
        }
        boolean handlesTicket =
                requireNonNull(document.view().get(filed.place(), item.key())).version() == document.nextSeq();
        if (handlesTicket
                || NOTES.containsAll(ops)
                || JsonEquality.same(Json.of(ledger.oldValue(old)), Json.of(value))) {
            ledger.file(item.key(), filed.place(), filed.ticket().amended(value));
        }
    }

    private static void follow(Ledger ledger, List<String> ops, Entry old, Entry item, long nowMillis) {
        Ledger.Filed filed = ledger.find(old);
        // An item that only moved, as in a sorted array, is still the same item. One that was enqueued again is not.
        if (filed != null && old.position() != item.position() && !ops.contains("enqueue")) {
            ledger.file(item.key(), filed.place(), filed.ticket().at(item.position()));
        }
        filed = ledger.find(item);
        if ((filed == null || filed.place().equals(ledger.finished))
                && !ops.stream().allMatch("ack"::equals)
                && !ledger.wasReady(old)
                && ledger.isReady(item)) {
            ledger.remove(item.key(), ledger.find(item.key()));
            ledger.schedule(item.key(), Ticket.fresh(item), nowMillis, 0);
        }
    }
}
