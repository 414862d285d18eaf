package dev.foldlog.internal.queue;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.document.Document;
import dev.foldlog.internal.entry.Entry;
import dev.foldlog.internal.json.Json;
import dev.foldlog.internal.json.MergePatch;
import dev.foldlog.internal.operation.Operation;
import dev.foldlog.internal.operation.Result;
import dev.foldlog.internal.transaction.Limits;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** The operations that need a receipt. A lease that has run out still counts, until a claim passes the item on. */
public final class Lease {
    private final Ledger ledger;
    private final String key;
    private final Ticket ticket;

    /** Checks the receipt, and takes the item's ticket out of its lane. */
    private Lease(Document document, Receipt receipt, Ledger ledger) {
        this.key = receipt.key();
        this.ledger = ledger;
        Entry item = document.view().get(ledger.pointer, key);
        Ledger.Filed filed = item == null ? null : ledger.find(item);
        if (filed == null || receipt.claimSeq() == 0 || filed.ticket().claimSeq() != receipt.claimSeq()) {
            throw new ConflictException("the lease on " + Document.describe(receipt.collection(), key) + " is lost: "
                    + (item == null
                            ? "the item is gone"
                            : filed != null && filed.ticket().claimSeq() > 0
                                    ? "it has passed to another worker"
                                    : "it has ended"));
        }
        this.ticket = filed.ticket();
        ledger.remove(key, filed);
    }

    /** Removes the items. */
    public static Operation ackAll(List<Receipt> receipts) {
        return (document, nowMillis) -> {
            Map<String, Ledger> ledgers = new HashMap<>();
            for (Receipt receipt : receipts) {
                Ledger ledger = ledgers.computeIfAbsent(
                        receipt.collection().text(), first -> Ledger.of(document, receipt.collection(), "ack"));
                document.delete(
                        "ack", receipt.collection(), new Lease(document, receipt, ledger).key, Document.Reach.FORCE);
            }
            return Result.DONE;
        };
    }

    /** Removes the item, or with a merge patch, keeps it as finished. */
    public static Operation ack(Receipt receipt, byte @Nullable [] keep) {
        if (keep == null) {
            return ackAll(List.of(receipt));
        }
        checkKeep(keep);
        return (document, nowMillis) -> {
            Lease lease = new Lease(document, receipt, Ledger.of(document, receipt.collection(), "ack"));
            Json item = Json.of(requireNonNull(document.get(receipt.collection(), lease.key))
                    .value());
            document.put(
                    "ack",
                    receipt.collection(),
                    lease.key,
                    MergePatch.apply(item, Json.of(keep)).toBytes(),
                    Document.Reach.EDIT);
            lease.ledger.file(lease.key, lease.ledger.finished, lease.ticket.with(lease.ticket.attempts(), 0, ""));
            return Result.DONE;
        };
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
        return on(
                receipt,
                "nack",
                (lease, nowMillis) -> lease.ledger.fail(lease.key, lease.ticket, reason, nowMillis, delayMillis));
    }

    /** Returns the item untried, so that the attempt does not count. */
    public static Operation release(Receipt receipt) {
        return on(
                receipt,
                "release",
                (lease, nowMillis) -> lease.ledger.schedule(
                        lease.key,
                        lease.ticket.with(lease.ticket.attempts() - 1, 0, lease.ticket.reason()),
                        nowMillis,
                        0));
    }

    /** Makes the lease last at least this long from now. */
    public static Operation extend(Receipt receipt, Duration length) {
        long lengthMillis = millis(length);
        return on(
                receipt,
                "extend",
                (lease, nowMillis) -> lease.ledger.schedule(
                        lease.key,
                        lease.ticket,
                        nowMillis,
                        Math.max(lengthMillis, lease.ticket.dueMillis() - nowMillis)));
    }

    /** Checks a length of time that a user gave. */
    public static long millis(Duration length) {
        if (length.isNegative() || length.toDays() > 36_500) {
            throw new InvalidInputException("a lease, a delay or a wait is from 0 to 100 years");
        }
        return length.toMillis();
    }

    private static Operation on(Receipt receipt, String op, ObjLongConsumer<Lease> change) {
        return (document, nowMillis) -> {
            Lease lease = new Lease(document, receipt, Ledger.of(document, receipt.collection(), op));
            change.accept(lease, nowMillis);
            lease.ledger.save();
            return Result.DONE;
        };
    }
}
