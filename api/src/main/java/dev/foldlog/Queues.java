package dev.foldlog;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.api.store.OpenStore;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.api.typed.RecordCodec;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.operation.LeasedItem;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Receipt;
import dev.foldlog.internal.writer.operation.Result;
import dev.foldlog.internal.writer.queue.Claim;
import dev.foldlog.internal.writer.queue.Lease;
import dev.foldlog.internal.writer.queue.QueueAdmin;
import dev.foldlog.internal.writer.request.Outcome;
import dev.foldlog.internal.writer.request.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The queue work that takes more than one request: waiting for an item, decoding what was claimed, and reports. */
final class Queues {
    /**
     * The reason that is stored for an item that does not decode. The mapper's own message is not stored, because it
     * may quote keys and values, and an erasure would not find them there.
     */
    private static final String UNDECODABLE = "a worker could not decode it";

    /** If this many items are pending and none decodes, the fault is taken to be the worker's. */
    private static final int TOO_MANY_UNDECODABLE = 5;

    /** Whether a codec is the right one for a queue, judged by trying it on the pending items. */
    private enum Fit {
        RIGHT,
        WRONG,
        UNKNOWN
    }

    private Queues() {}

    /**
     * Repeats a claim that found nothing until it finds something, the time is up, {@code stopped} returns true for the
     * last empty result, the thread is interrupted or the store is closed. While it waits it takes no lock and writes
     * nothing.
     */
    static Outcome claim(OpenStore store, Request claim, Duration wait, Predicate<Result.Leased> stopped) {
        if (wait.isZero()) {
            return store.write(claim);
        }
        StoreReader reader = store.reader();

        Request trial = new Request(claim.operations(), claim.origin(), null);
        for (long end = System.nanoTime()
                        + Duration.ofMillis(Lease.millis(wait)).toNanos();
                ; ) {
            View view = reader.current();
            Outcome first = claim.firstReply(view, reader.nowMillis());
            if (first != null) {
                return first;
            }
            long decidedMillis = reader.nowMillis();
            Request.Decision decision = trial.decide(view, decidedMillis);
            Outcome outcome = decision.events().isEmpty()
                    ? decision.outcome()
                    : store.write(items(decision.outcome()).isEmpty() ? trial : claim);
            Result.Leased result = outcome.last(Result.Leased.class);
            long left = end - System.nanoTime();
            if (!result.items().isEmpty() || left <= 0 || stopped.test(result)) {
                return outcome;
            }
            reader.awaitBeyond(
                    outcome.seq(),
                    Duration.ofNanos(left),
                    () -> stopped.test(result) || Claim.isWorthRepeating(result, decidedMillis, reader.nowMillis()));
            if (reader.endsWaits()) {
                return outcome;
            }
        }
    }

    /**
     * Claims items, and parks as dead each item that does not decode. If that leaves none of a batch, it claims again.
     *
     * @throws InvalidInputException if the codec seems to be the wrong one for the queue; the batch is then given back
     */
    static <T> List<Claimed<T>> claimDecoded(
            OpenStore store, Pointer collection, Request claim, Duration wait, RecordCodec<T> codec) {
        long startNanos = System.nanoTime();
        Outcome outcome = claim(store, claim, wait, empty -> false);
        Fit fit = Fit.UNKNOWN;
        while (true) {
            List<Claimed<T>> decoded = new ArrayList<>();
            Map<String, RuntimeException> failures = new LinkedHashMap<>();
            for (LeasedItem item : items(outcome)) {
                try {
                    decoded.add(decoded(item, codec));
                } catch (RuntimeException e) {
                    failures.put(item.receipt().text(), e);
                }
            }
            if (decoded.isEmpty() && !failures.isEmpty() && fit != Fit.RIGHT) {
                fit = fit(store.reader(), collection, codec);
            }
            if (fit == Fit.WRONG) {
                throw giveBack(store, claim.origin(), failures);
            }
            failures.forEach((receipt, failure) -> reject(store, claim.origin(), receipt, failure));
            if (!decoded.isEmpty() || items(outcome).isEmpty()) {
                return List.copyOf(decoded);
            }
            // The caller's request id is used up by the batch that did not decode, so the next claim needs another. It
            // is derived from that batch's seq, so a repeat of this call derives the same id and gets the same reply.
            String id = claim.id() == null ? null : "claim after seq " + outcome.seq();
            Duration left = wait.minusNanos(System.nanoTime() - startNanos);
            Request again = new Request(claim.operations(), claim.origin(), id);
            outcome = claim(store, again, left.isNegative() ? Duration.ZERO : left, empty -> false);
        }
    }

    /**
     * Tries the codec on the pending items until one decodes. It sets no limit on the search, because then a long run
     * of bad items could keep a worker from ever reaching a good one.
     */
    private static Fit fit(StoreReader reader, Pointer collection, RecordCodec<?> codec) {
        long undecodable = 0;
        Iterator<Entry> items = QueueAdmin.pending(new Document(reader.current()), collection, reader.nowMillis());
        while (items.hasNext()) {
            Entry item = items.next();
            try {
                codec.decode(item.key(), item.value());
                return Fit.RIGHT;
            } catch (RuntimeException e) {
                undecodable++;
            }
        }
        return undecodable >= TOO_MANY_UNDECODABLE ? Fit.WRONG : Fit.UNKNOWN;
    }

    /**
     * Puts a batch back in the queue without counting the attempt, and returns the error to throw to the worker. The
     * keys of {@code failures} are the items' receipts.
     */
    private static InvalidInputException giveBack(
            OpenStore store, Origin origin, Map<String, RuntimeException> failures) {
        failures.keySet().forEach(receipt -> endLease(store, origin, Lease.release(Receipt.parse(receipt))));
        RuntimeException first = failures.values().iterator().next();
        return new InvalidInputException(
                "none of the queue's pending items decodes, so all stay in it; check the worker's type: "
                        + message(first),
                first);
    }

    private static void reject(OpenStore store, Origin origin, String receipt, RuntimeException failure) {
        if (endLease(store, origin, Lease.reject(Receipt.parse(receipt), UNDECODABLE))) {
            Consumer<String> warnings = store.reader().settings().log().warnings();
            warnings.accept(message(failure) + "; it is parked as dead until it is redriven");
        }
    }

    /**
     * Ends a lease. Returns false if the lease was lost: the item is gone, is dead already, or has passed to another
     * worker.
     */
    private static boolean endLease(OpenStore store, Origin origin, Operation ending) {
        try {
            store.write(new Request(List.of(ending), origin, null));
            return true;
        } catch (ConflictException lost) {
            return false;
        }
    }

    static <T> Claimed<T> decoded(LeasedItem item, RecordCodec<T> codec) {
        T value = codec.decode(item.key(), item.value());
        return new Claimed<>(item.key(), value, item.receipt().text(), item.attempt());
    }

    private static String message(RuntimeException failure) {
        return requireNonNullElse(failure.getMessage(), failure.toString());
    }

    /** Reads the result of a claim. */
    static List<LeasedItem> items(Outcome outcome) {
        return outcome.last(Result.Leased.class).items();
    }

    static QueueStatus status(StoreReader reader, View view, Pointer collection) {
        long nowMillis = reader.nowMillis();
        Document document = new Document(view);
        QueueAdmin.Depth depth = QueueAdmin.depth(document, collection, nowMillis);
        boolean dated = depth.oldestSeq() != 0 && reader.hasLog();
        long ageMillis = dated ? Math.max(0, nowMillis - reader.history().timeOf(depth.oldestSeq())) : 0;
        String pointer = requireNonNullElse(document.find(collection), collection.text());
        return new QueueStatus(
                Pointer.collectionName(collection.text()),
                depth.ready(),
                depth.leased(),
                depth.delayed(),
                depth.dead(),
                depth.finished(),
                dated ? Optional.of(Duration.ofMillis(ageMillis)) : Optional.empty(),
                depth.attempts(),
                Optional.ofNullable(view.layout().readinessRule(pointer)));
    }

    static <T> List<DeadItem<T>> dead(StoreReader reader, View view, Pointer collection, RecordCodec<T> codec) {
        return QueueAdmin.dead(new Document(view), collection, reader.nowMillis()).stream()
                .map(dead -> decoded(dead, codec))
                .toList();
    }

    /**
     * Decodes a dead item. The mapper's message is never stored, so for an item that did not decode, the reason comes
     * from trying again now.
     */
    private static <T> DeadItem<T> decoded(QueueAdmin.Dead dead, RecordCodec<T> codec) {
        String key = dead.item().key();
        try {
            return new DeadItem<>(key, codec.decode(key, dead.item().value()), dead.attempts(), dead.reason());
        } catch (RuntimeException e) {
            return new DeadItem<>(
                    key, null, dead.attempts(), dead.reason().equals(UNDECODABLE) ? message(e) : dead.reason());
        }
    }
}
