package dev.foldlog.internal.writer.queue;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonEquality;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Updates the tickets of queue items after ordinary writes, such as a put, which know nothing of queues.
 *
 * <p>A ticket holds a digest of the value that was claimed, and an item with any other value counts as new work. So a
 * plain put makes an item run again without having to load or change its ticket.
 *
 * <p>A <em>note</em> is a write that must not make the item run again, so this class stores the new value's digest in
 * the ticket. A write is a note if it builds on the old value, as a merge does, or if the same transaction also writes
 * the item's ticket, as a worker's does when it extends its lease.
 */
public final class QueueUpkeep {

    private QueueUpkeep() {}

    /** Returns whether an event is a queue's bookkeeping, which names records by their positions. */
    public static boolean isBookkeeping(Event event) {
        Hidden hidden = Hidden.of(event.collection());
        return hidden != null && hidden.belongsToQueues();
    }

    /** Adds the changes to tickets that a transaction's events call for. {@code before} is the state without them. */
    public static void after(DocumentEditor document, View before, long nowMillis) {
        if (needNoUpkeep(document.events(), before)) {
            return;
        }
        List<Event> events = List.copyOf(document.events());
        Set<String> relocated = Relocation.follow(document, events);
        Map<String, Boolean> queues = new HashMap<>();
        Predicate<String> isQueue = collection -> queues.computeIfAbsent(
                collection, pointer -> Ledger.exists(before, pointer) && !relocated.contains(pointer));
        Map<ItemName, List<Cause>> causes = new LinkedHashMap<>();
        List<Event> byReceipt = new ArrayList<>(0);
        for (Event event : events) {
            if (event.hidden() && event.cause().needsReceipt()) {
                byReceipt.add(event);
            }
            if (!event.hidden() && event.cause() != Cause.SPLIT) {
                for (ItemName name : ItemName.holding(event.collection(), event.key(), isQueue)) {
                    causes.computeIfAbsent(name, first -> new ArrayList<>(1)).add(event.cause());
                }
            }
        }
        Map<String, LedgerEditor> ledgers = new LinkedHashMap<>();
        causes.forEach((name, itsCauses) -> {
            if (!byReceipt.isEmpty() && !itsCauses.stream().allMatch(Cause::needsReceipt)) {
                keepNewWork(document, before, name, byReceipt);
            }
            Entry item = document.view().get(name.pointer(), name.key());
            Entry old = item == null ? null : before.get(name.pointer(), name.key());
            if (old != null && item != null) {
                LedgerEditor ledger = ledgers.computeIfAbsent(
                        name.pointer(), pointer -> new LedgerEditor(document, pointer, itsCauses.get(0)));
                keepNote(document, ledger, itsCauses, old, item);
                follow(ledger, itsCauses, old, item, nowMillis);
            }
        });
        ledgers.values().forEach(LedgerEditor::saveIfScheduled);
    }

    /**
     * Returns whether the events change no layout and no item, other than by deleting an acknowledged one. That is so of
     * nearly every claim and ack, and of every write that has nothing to do with queues.
     */
    private static boolean needNoUpkeep(List<Event> events, View before) {
        for (Event event : events) {
            if (event.hidden() ? event.collection().equals(Event.LAYOUT) : changesItem(event, before)) {
                return false;
            }
        }
        return true;
    }

    /** An ack's deletion counts only if its queue lies inside an item of another queue. */
    private static boolean changesItem(Event event, View before) {
        boolean acks = event.cause() == Cause.ACK && event.kind() == Event.Kind.DELETE;
        Predicate<String> counts = queue -> !(acks && queue.equals(event.collection())) && Ledger.exists(before, queue);
        return !ItemName.holding(event.collection(), event.key(), counts).isEmpty();
    }

    /**
     * Undoes what a worker wrote to its item in the same transaction as an ack, a nack or the like, if someone had
     * replaced the item's value since the claim. The worker's write is about the old value, and would finish or
     * overwrite a new one that nobody has worked on.
     */
    private static void keepNewWork(DocumentEditor document, View before, ItemName name, List<Event> byReceipt) {
        Entry old = before.get(name.pointer(), name.key());
        if (old == null || document.view().layout().shape(name.pointer()) == null) {
            return;
        }
        Ledger earlier = new Ledger(new Document(before), name.pointer());
        Ledger.Filed filed = earlier.find(old);
        if (filed != null
                && earlier.items.isReplaced(old, filed.ticket())
                && byReceipt.stream()
                        .anyMatch(event -> event.key().equals(name.key())
                                && event.collection().equals(filed.place()))) {
            byte[] newWork = earlier.items.value(old);
            document.put(Cause.REVERT, Pointer.stored(name.pointer()), name.key(), newWork, DocumentEditor.Reach.FORCE);
        }
    }

    /** Stores the digest of the new value in the ticket, if the write is a note. */
    private static void keepNote(
            DocumentEditor document, LedgerEditor ledger, List<Cause> causes, Entry old, Entry item) {
        Ledger.Filed filed = ledger.find(old);
        if (filed == null || ledger.laneOf(filed) == null) {
            return;
        }
        byte[] value = ledger.items.value(item);
        // There is nothing to do if the digest already fits. Nor is there if the value had been replaced before this
        // write: the item is then new work, and a note does not change that.
        if (!filed.ticket().isForOtherThan(value) || filed.ticket().isForOtherThan(ledger.items.oldValue(old))) {
            return;
        }
        boolean handlesTicket =
                requireNonNull(document.view().get(filed.place(), item.key())).version() == document.nextSeq();
        if (handlesTicket
                || causes.stream().allMatch(Cause::amendsValue)
                || JsonEquality.same(Json.of(ledger.items.oldValue(old)), Json.of(value))) {
            ledger.file(item.key(), filed.place(), filed.ticket().amended(value));
        }
    }

    /** Updates the ticket of an item that has moved, and schedules an item that the write has made ready. */
    private static void follow(LedgerEditor ledger, List<Cause> causes, Entry old, Entry item, long nowMillis) {
        Ledger.Filed filed = ledger.find(old);
        // An item that only moved, as in a sorted array, is still the same item. One that was enqueued again is not.
        if (filed != null && old.position() != item.position() && !causes.contains(Cause.ENQUEUE)) {
            ledger.file(item.key(), filed.place(), filed.ticket().at(item.position()));
        }
        filed = ledger.find(item);
        if ((filed == null || filed.place().equals(ledger.finished))
                && !causes.stream().allMatch(Cause.ACK::equals)
                && !ledger.items.wasReady(old)
                && ledger.items.isReady(item)) {
            ledger.renew(item, nowMillis, 0);
        }
    }
}
