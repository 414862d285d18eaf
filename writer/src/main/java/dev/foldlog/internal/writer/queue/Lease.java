package dev.foldlog.internal.writer.queue;

import dev.foldlog.internal.writer.operation.Receipt;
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
import dev.foldlog.internal.writer.operation.Described;
import dev.foldlog.internal.writer.operation.Operation;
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
 * The operations that need a receipt. A lease that has run out still counts, until a claim passes the item on.
 *
 * <p>A worker's verdict is about the value that it was given. If that has been replaced since, the lease ends as usual,
 * but the item stays as it is, with all its attempts. {@link QueueUpkeep} says which writes replace a value.
 */
public final class Lease {

    private final DocumentEditor document;
    private final Ledger ledger;
    private final Entry item;
    private final String key;
    private final Ledger.Lane lane;
    private final Ticket ticket;
    private final boolean replaced;

    /** Takes the item's ticket out of its lane. */
    private Lease(DocumentEditor document, Ledger ledger, Entry item, Ledger.Filed filed) {
        this.document = document;
        this.ledger = ledger;
        this.item = item;
        this.key = item.key();
        this.lane = requireNonNull(ledger.laneOf(filed));
        this.ticket = filed.ticket();
        this.replaced = ledger.isReplaced(item, ticket);
        ledger.remove(key, filed);
    }

    /** Removes the items. */
    public static Operation ackAll(List<Receipt> receipts) {
        return new Described(List.of("ack", receipts.stream().map(Receipt::text).toList()), (document, nowMillis) -> {
            Map<String, Ledger> ledgers = new HashMap<>();
            for (Receipt receipt : receipts) {
                Lease lease = take(
                        document,
                        receipt,
                        collection -> ledgers.computeIfAbsent(
                                collection.text(), first -> Ledger.of(document, collection, Cause.ACK)));
                if (lease.replaced) {
                    lease.startOver(nowMillis, 0);
                } else {
                    document.delete(Cause.ACK, lease.collection(), lease.key, DocumentEditor.Reach.FORCE);
                }
            }
            ledgers.values().forEach(Ledger::saveIfScheduled);
            return Result.DONE;
        });
    }

    /** Removes the item, or with a merge patch, keeps it as finished. */
    public static Operation ack(Receipt receipt, byte @Nullable [] keep) {
        if (keep == null) {
            return ackAll(List.of(receipt));
        }
        checkKeep(keep);
        return on(receipt, Cause.ACK, List.of(keep), (lease, nowMillis) -> {
            if (lease.replaced) {
                lease.startOver(nowMillis, 0);
            } else {
                lease.finish(keep);
            }
        });
    }

    public static byte[] checkKeep(byte[] patch) {
        if (patch[0] != '{') {
            throw new InvalidInputException(
                    "what to keep is a merge patch, which is an object such as {\"status\":\"done\"}");
        }
        return patch;
    }

    /** Returns the item after a failed attempt, or parks it if that was its last. */
    public static Operation nack(Receipt receipt, Duration delay, String reason) {
        Limits.checkText("the reason", reason);
        long delayMillis = millis(delay);
        return on(receipt, Cause.NACK, List.of(delayMillis, reason), (lease, nowMillis) -> {
            if (lease.replaced) {
                lease.startOver(nowMillis, delayMillis);
            } else {
                lease.ledger.fail(lease.key, lease.ticket, reason, nowMillis, delayMillis);
            }
        });
    }

    /** Parks an item at once, because more attempts at its value would fail in the same way. */
    public static Operation reject(Receipt receipt, String reason) {
        Limits.checkText("the reason", reason);
        return on(receipt, Cause.NACK, List.of(reason), (lease, nowMillis) -> {
            if (lease.replaced) {
                lease.startOver(nowMillis, 0);
            } else {
                lease.ledger.bury(lease.key, lease.ticket.unclaimed(lease.ticket.attempts(), reason), nowMillis);
            }
        });
    }

    /** Returns the item untried, so that the attempt does not count. */
    public static Operation release(Receipt receipt) {
        return on(
                receipt,
                Cause.RELEASE,
                List.of(),
                (lease, nowMillis) -> lease.ledger.schedule(
                        lease.key,
                        lease.ticket.unclaimed(lease.ticket.attempts() - 1, lease.ticket.reason()),
                        nowMillis,
                        0));
    }

    /** Makes the lease last at least this long from now. */
    public static Operation extend(Receipt receipt, Duration length) {
        long lengthMillis = millis(length);
        return on(
                receipt,
                Cause.EXTEND,
                List.of(lengthMillis),
                (lease, nowMillis) -> lease.ledger.schedule(
                        lease.key,
                        lease.ticket,
                        nowMillis,
                        Math.max(lengthMillis, Ledger.leftMillis(lease.lane, lease.ticket, nowMillis))));
    }

    /** Checks a length of time that a user gave. */
    public static long millis(Duration length) {
        if (length.isNegative() || length.toDays() > 36_500) {
            throw new InvalidInputException("a lease, a delay or a wait is from 0 to 100 years");
        }
        return length.toMillis();
    }

    private static Operation on(Receipt receipt, Cause cause, List<?> arguments, ObjLongConsumer<Lease> change) {
        return new Described(List.of(cause.word(), receipt.text(), arguments), (document, nowMillis) -> {
            Lease lease = take(document, receipt, collection -> Ledger.of(document, collection, cause));
            change.accept(lease, nowMillis);
            lease.ledger.saveIfScheduled();
            return Result.DONE;
        });
    }

    private static Lease take(DocumentEditor document, Receipt receipt, Function<Pointer, Ledger> ledgers) {
        Ledger ledger = ledgers.apply(receipt.collection());
        Entry item = document.view().get(ledger.pointer, receipt.key());
        Ledger.Filed filed = item == null ? null : ledger.find(item);
        if (item != null && filed != null && filed.ticket().isHeldBy(receipt, ledger.pointer, item.key())) {
            return new Lease(document, ledger, item, filed);
        }
        // Items get other keys only along with a change of the layout, which spares most lost leases the search.
        Lease renamed =
                document.view().layout().version() > receipt.claimSeq() ? search(document, receipt, ledgers) : null;
        if (renamed != null) {
            return renamed;
        }
        throw new ConflictException("the lease on " + receipt.collection().describe(receipt.key())
                + " is lost: "
                + (item == null
                        ? "the item is gone"
                        : filed != null && filed.ticket().claimSeq() > 0
                                ? "it has passed to another worker"
                                : "it has ended"));
    }

    private static @Nullable Lease search(DocumentEditor document, Receipt receipt, Function<Pointer, Ledger> ledgers) {
        View view = document.view();
        for (String pointer : QueueAdmin.pointers(view)) {
            if (view.layout().shape(pointer) == null) {
                continue;
            }
            Ledger ledger = ledgers.apply(Pointer.stored(pointer));
            for (Ledger.Lane lane : ledger.lanes) {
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

    private Pointer collection() {
        return Pointer.stored(ledger.pointer);
    }

    private void startOver(long nowMillis, long delayMillis) {
        ledger.schedule(key, Ticket.fresh(item), nowMillis, delayMillis);
    }

    private void finish(byte[] keep) {
        byte[] kept =
                MergePatch.apply(Json.of(ledger.value(item)), Json.of(keep)).toBytes();
        document.put(Cause.ACK, collection(), key, kept, DocumentEditor.Reach.EDIT);
        ledger.file(key, ledger.finished, ticket.unclaimed(ticket.attempts(), ""));
    }
}
