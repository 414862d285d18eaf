package dev.foldlog.internal.writer.queue;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.MergePatch;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import dev.foldlog.internal.writer.operation.LambdaOperation;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Receipt;
import dev.foldlog.internal.writer.operation.Result;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The operations that need a receipt. A receipt still works after its lease has run out, until another claim takes or
 * parks the item.
 *
 * <p>An ack or a nack is about the value that the worker was given. If the item's value has been replaced since, the
 * lease still ends, but the item stays in the queue as new work, with all its attempts. {@link QueueUpkeep} says which
 * writes count as replacing a value.
 */
public final class Lease {

    private final DocumentEditor document;
    private final LedgerEditor ledger;
    private final Entry item;
    private final String key;
    private final Lane lane;
    private final Ticket ticket;

    /** Removes the item's ticket from its lane. The operation then files a new ticket, or deletes the item. */
    private Lease(DocumentEditor document, LedgerEditor ledger, Entry item, Ledger.Filed filed) {
        this.document = document;
        this.ledger = ledger;
        this.item = item;
        this.key = item.key();
        this.lane = requireNonNull(ledger.laneOf(filed));
        this.ticket = filed.ticket();
        ledger.remove(key, filed);
    }

    /** Acknowledges items, which deletes them. */
    public static Operation ackAll(List<Receipt> receipts) {
        return onEach(receipts, Cause.ACK, List.of("ack", receipts), (lease, nowMillis) -> {
            if (lease.isReplaced()) {
                lease.startOver(nowMillis, 0);
            } else {
                lease.document.delete(Cause.ACK, lease.collection(), lease.key, DocumentEditor.Reach.FORCE);
            }
        });
    }

    /** Acknowledges an item. It is deleted, unless {@code keep} is a merge patch: then it is patched and kept. */
    public static Operation ack(Receipt receipt, byte @Nullable [] keep) {
        if (keep == null) {
            return ackAll(List.of(receipt));
        }
        checkKeep(keep);
        return verdict(receipt, Cause.ACK, List.of(keep), 0, (lease, nowMillis) -> lease.finish(keep));
    }

    public static byte[] checkKeep(byte[] patch) {
        if (patch[0] != '{') {
            throw new InvalidInputException(
                    "what to keep is a merge patch, which is an object such as {\"status\":\"done\"}");
        }
        return patch;
    }

    /** Gives the item back to the queue after a failed attempt, or parks it as dead if that was its last attempt. */
    public static Operation nack(Receipt receipt, Duration delay, String reason) {
        Limits.checkText("the reason", reason);
        long delayMillis = millis(delay);
        ObjLongConsumer<Lease> fail =
                (lease, nowMillis) -> lease.ledger.fail(lease.key, lease.ticket, reason, nowMillis, delayMillis);
        return verdict(receipt, Cause.NACK, List.of(delayMillis, reason), delayMillis, fail);
    }

    /** Parks an item at once, because more attempts at its value would fail in the same way. */
    public static Operation reject(Receipt receipt, String reason) {
        Limits.checkText("the reason", reason);
        return verdict(receipt, Cause.NACK, List.of(reason), 0, (lease, nowMillis) -> {
            Ticket failed = lease.ticket.unclaimed(lease.ticket.attempts(), reason);
            lease.ledger.bury(lease.key, failed, nowMillis);
        });
    }

    /** Gives the item back to the queue untried, so that the attempt does not count. */
    public static Operation release(Receipt receipt) {
        return on(receipt, Cause.RELEASE, List.of(), (lease, nowMillis) -> {
            Ticket untried = lease.ticket.unclaimed(lease.ticket.attempts() - 1, lease.ticket.reason());
            lease.ledger.schedule(lease.key, untried, nowMillis, 0);
        });
    }

    /** Makes the lease last at least this long from now. */
    public static Operation extend(Receipt receipt, Duration length) {
        long lengthMillis = millis(length);
        return on(receipt, Cause.EXTEND, List.of(lengthMillis), (lease, nowMillis) -> {
            long waitMillis = Math.max(lengthMillis, lease.lane.leftMillis(lease.ticket, nowMillis));
            lease.ledger.schedule(lease.key, lease.ticket, nowMillis, waitMillis);
        });
    }

    /** Checks a length of time that a user gave. */
    public static long millis(Duration length) {
        if (length.isNegative() || length.toDays() > 36_500) {
            throw new InvalidInputException("a lease, a delay or a wait is from 0 to 100 years");
        }
        return length.toMillis();
    }

    /** Like {@link #on}, but an item whose value was replaced starts over after the delay, without the change. */
    private static Operation verdict(
            Receipt receipt, Cause cause, List<?> arguments, long delayMillis, ObjLongConsumer<Lease> change) {
        return on(receipt, cause, arguments, (lease, nowMillis) -> {
            if (lease.isReplaced()) {
                lease.startOver(nowMillis, delayMillis);
            } else {
                change.accept(lease, nowMillis);
            }
        });
    }

    private static Operation on(Receipt receipt, Cause cause, List<?> arguments, ObjLongConsumer<Lease> change) {
        return onEach(List.of(receipt), cause, List.of(cause.word(), receipt, arguments), change);
    }

    /** Changes the lease of each receipt. Each queue's ledger is read once, and is saved at the end. */
    private static Operation onEach(List<Receipt> receipts, Cause cause, List<?> asked, ObjLongConsumer<Lease> change) {
        return new LambdaOperation(asked, (document, nowMillis) -> {
            Map<String, LedgerEditor> opened = new HashMap<>();
            Function<Pointer, LedgerEditor> ledgers = queue -> opened.computeIfAbsent(
                    queue.text(), first -> new LedgerEditor(document, Ledger.pointerOf(document, queue), cause));
            for (Receipt receipt : receipts) {
                change.accept(take(document, receipt, ledgers), nowMillis);
            }
            opened.values().forEach(LedgerEditor::saveIfScheduled);
            return new Result.Done();
        });
    }

    private static Lease take(DocumentEditor document, Receipt receipt, Function<Pointer, LedgerEditor> ledgers) {
        LedgerEditor ledger = ledgers.apply(receipt.collection());
        Entry item = document.view().get(ledger.pointer, receipt.key());
        Ledger.Filed filed = item == null ? null : ledger.find(item);
        if (item != null && filed != null && filed.ticket().isHeldBy(receipt, ledger.pointer, item.key())) {
            return new Lease(document, ledger, item, filed);
        }
        // The item may have been rekeyed since the claim. Searching for it reads every queue, so that is done only if
        // the layout has changed, as it does with every rekeying.
        Lease renamed =
                document.view().layout().version() > receipt.claimSeq() ? search(document, receipt, ledgers) : null;
        if (renamed != null) {
            return renamed;
        }
        boolean held = filed != null && filed.ticket().claimSeq() > 0;
        String why = item == null ? "the item is gone" : held ? "it has passed to another worker" : "it has ended";
        throw new ConflictException(
                "the lease on " + receipt.collection().describeRecord(receipt.key()) + " is lost: " + why);
    }

    private static @Nullable Lease search(
            DocumentEditor document, Receipt receipt, Function<Pointer, LedgerEditor> ledgers) {
        View view = document.view();
        for (String pointer : QueueAdmin.pointers(view)) {
            if (view.layout().shape(pointer) == null) {
                continue;
            }
            LedgerEditor ledger = ledgers.apply(Pointer.stored(pointer));
            for (Lane lane : ledger.lanes) {
                for (Iterator<Entry> tickets = view.scan(lane.collection, lane.start); tickets.hasNext(); ) {
                    Entry entry = tickets.next();
                    Ticket ticket = Ticket.decode(entry.value());
                    Entry item = ticket.isHeldBy(receipt, pointer, entry.key()) ? view.get(pointer, entry.key()) : null;
                    if (item != null && item.position() == ticket.position()) {
                        return new Lease(document, ledger, item, new Ledger.Filed(lane.collection, ticket));
                    }
                }
            }
        }
        return null;
    }

    private boolean isReplaced() {
        return ledger.items.isReplaced(item, ticket);
    }

    private Pointer collection() {
        return Pointer.stored(ledger.pointer);
    }

    private void startOver(long nowMillis, long delayMillis) {
        ledger.schedule(key, Ticket.fresh(item), nowMillis, delayMillis);
    }

    private void finish(byte[] keep) {
        byte[] kept = MergePatch.apply(Json.of(ledger.items.value(item)), Json.of(keep))
                .toBytes();
        document.put(Cause.ACK, collection(), key, kept, DocumentEditor.Reach.EDIT);
        ledger.file(key, ledger.finished, ticket.unclaimed(ticket.attempts(), ""));
    }
}
