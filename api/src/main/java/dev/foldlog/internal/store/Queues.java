package dev.foldlog.internal.store;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.Claimed;
import dev.foldlog.DeadItem;
import dev.foldlog.QueueStatus;
import dev.foldlog.error.ConflictException;
import dev.foldlog.internal.document.Document;
import dev.foldlog.internal.entry.Entry;
import dev.foldlog.internal.json.Json;
import dev.foldlog.internal.json.Pointer;
import dev.foldlog.internal.operation.Outcome;
import dev.foldlog.internal.operation.Request;
import dev.foldlog.internal.operation.Result;
import dev.foldlog.internal.queue.Claim;
import dev.foldlog.internal.queue.Lease;
import dev.foldlog.internal.queue.QueueAdmin;
import dev.foldlog.internal.queue.Receipt;
import dev.foldlog.internal.state.View;
import dev.foldlog.internal.transaction.Limits;
import dev.foldlog.internal.transaction.Origin;
import dev.foldlog.internal.typed.RecordCodec;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What every interface does with a queue beyond making one request. */
public final class Queues {
    /** In code points, each of which takes at most four bytes. */
    private static final int LONGEST_REASON = Limits.KEY_BYTES / 4;

    private Queues() {}

    /**
     * Repeats a claim that found nothing until it finds something, the time is up, or {@code stopped} says so of the last
     * result. While it waits it takes no lock and writes nothing.
     */
    public static Outcome claim(OpenStore store, Request claim, Duration wait, Predicate<Result> stopped) {
        if (wait.isZero()) {
            return store.write(claim);
        }
        StoreReader reader = store.reader();
        Clock clock = reader.settings().log().clock();
        Request trial = new Request(claim.operations(), claim.origin(), null);
        for (long end = System.nanoTime()
                        + Duration.ofMillis(Lease.millis(wait)).toNanos();
                ; ) {
            View view = reader.current();
            Outcome first = claim.firstReply(view, clock.millis());
            if (first != null) {
                return first;
            }
            long decidedMillis = clock.millis();
            Request.Decision decision = trial.decide(view, decidedMillis);
            Outcome outcome = decision.events().isEmpty()
                    ? decision.outcome()
                    : store.write(decision.outcome().last().found() ? claim : trial);
            Result result = outcome.last();
            long left = end - System.nanoTime();
            if (result.found() || left <= 0 || stopped.test(result)) {
                return outcome;
            }
            reader.awaitBeyond(
                    outcome.seq(),
                    Duration.ofNanos(left),
                    () -> stopped.test(result) || Claim.isWorthRepeating(result, decidedMillis, clock.millis()));
        }
    }

    /** Claims items, and parks each that does not decode. If none is left of a batch, it claims again. */
    public static <T> List<Claimed<T>> claimDecoded(
            OpenStore store, Request claim, Duration wait, RecordCodec<T> codec) {
        long startNanos = System.nanoTime();
        Outcome outcome = claim(store, claim, wait, empty -> false);
        while (true) {
            List<Claimed<T>> decoded = new ArrayList<>();
            for (Claimed<byte[]> item : items(outcome)) {
                try {
                    decoded.add(new Claimed<>(
                            item.key(), codec.decode(item.key(), item.value()), item.receipt(), item.attempt()));
                } catch (RuntimeException e) {
                    reject(store, claim.origin(), item, e);
                }
            }
            if (!decoded.isEmpty() || !outcome.last().found()) {
                return List.copyOf(decoded);
            }
            // The caller's id now stands for the bad batch. A repeat of the call comes to this same id, and its reply.
            String id = claim.id() == null ? null : "claim after seq " + outcome.seq();
            Duration left = wait.minusNanos(System.nanoTime() - startNanos);
            outcome = claim(
                    store,
                    new Request(claim.operations(), claim.origin(), id),
                    left.isNegative() ? Duration.ZERO : left,
                    empty -> false);
        }
    }

    private static void reject(OpenStore store, Origin origin, Claimed<byte[]> item, RuntimeException failure) {
        String reason = requireNonNullElse(failure.getMessage(), failure.toString())
                .codePoints()
                .limit(LONGEST_REASON)
                .map(point -> Character.getType(point) == Character.SURROGATE ? '?' : point)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
        try {
            store.write(new Request(List.of(Lease.reject(Receipt.parse(item.receipt()), reason)), origin, null));
            store.reader().settings().log().warnings().accept(reason + "; it is parked as dead until it is redriven");
        } catch (ConflictException expected) {
            // The item is gone, is parked already, or has passed to a worker that will judge it for itself.
        }
    }

    /** Reads the result of a claim. */
    public static List<Claimed<byte[]>> items(Outcome outcome) {
        return Json.of(outcome.lastValue()).elements().stream()
                .map(item -> new Claimed<>(
                        item.require("key").text(),
                        item.require("value").toBytes(),
                        item.require("receipt").text(),
                        item.require("attempt").longValue()))
                .toList();
    }

    public static QueueStatus status(StoreReader reader, View view, Pointer collection) {
        long nowMillis = reader.settings().log().clock().millis();
        Document document = new Document(view);
        QueueAdmin.Depth depth = QueueAdmin.depth(document, collection, nowMillis);
        return new QueueStatus(
                Pointer.collectionName(collection.text()),
                depth.ready(),
                depth.leased(),
                depth.delayed(),
                depth.dead(),
                depth.finished(),
                depth.oldestSeq() == 0 || !reader.hasLog()
                        ? Optional.empty()
                        : Optional.of(Duration.ofMillis(
                                Math.max(0, nowMillis - reader.history().timeOf(depth.oldestSeq())))),
                depth.attempts(),
                Optional.ofNullable(
                        view.layout().readinessRule(requireNonNullElse(document.find(collection), collection.text()))));
    }

    public static <T> List<DeadItem<T>> dead(StoreReader reader, View view, Pointer collection, RecordCodec<T> codec) {
        long nowMillis = reader.settings().log().clock().millis();
        return QueueAdmin.dead(new Document(view), collection, nowMillis).stream()
                .map(dead -> new DeadItem<T>(
                        dead.item().key(), decodedOrNull(dead.item(), codec), dead.attempts(), dead.reason()))
                .toList();
    }

    private static <T> @Nullable T decodedOrNull(Entry item, RecordCodec<T> codec) {
        try {
            return codec.decode(item.key(), item.value());
        } catch (RuntimeException undecodable) {
            return null;
        }
    }
}
