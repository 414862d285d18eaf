package dev.foldlog.internal.store;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.Claimed;
import dev.foldlog.DeadItem;
import dev.foldlog.QueueStatus;
import dev.foldlog.internal.document.Document;
import dev.foldlog.internal.json.Json;
import dev.foldlog.internal.json.Pointer;
import dev.foldlog.internal.log.Watch;
import dev.foldlog.internal.operation.Outcome;
import dev.foldlog.internal.operation.Request;
import dev.foldlog.internal.operation.Result;
import dev.foldlog.internal.queue.Lease;
import dev.foldlog.internal.queue.QueueAdmin;
import dev.foldlog.internal.state.View;
import dev.foldlog.internal.typed.Codec;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What every interface does with a queue beyond making one request. */
public final class Queues {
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
            Request.Decision decision = trial.decide(view, clock.millis());
            Outcome outcome = decision.events().isEmpty()
                    ? decision.outcome()
                    : store.write(decision.outcome().last().found() ? claim : trial);
            Result result = outcome.last();
            long left = end - System.nanoTime();
            if (result.found() || left <= 0 || stopped.test(result)) {
                return outcome;
            }
            Watch.awaitBeyond(
                    reader.log(),
                    outcome.seq(),
                    Duration.ofNanos(left),
                    () -> stopped.test(result) || (result.version() > 0 && clock.millis() >= result.version()));
        }
    }

    /** Reads the result of a claim. */
    public static <T> List<Claimed<T>> items(Outcome outcome, Codec<T> codec) {
        return Json.of(outcome.lastValue()).elements().stream()
                .map(item -> {
                    String key = item.require("key").text();
                    return new Claimed<>(
                            key,
                            codec.decode(key, item.require("value").toBytes()),
                            item.require("receipt").text(),
                            item.require("attempt").longValue());
                })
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

    public static <T> List<DeadItem<T>> dead(View view, Pointer collection, Codec<T> codec) {
        return QueueAdmin.dead(new Document(view), collection).stream()
                .map(dead -> new DeadItem<>(
                        dead.item().key(),
                        codec.decode(dead.item().key(), dead.item().value()),
                        dead.ticket().attempts(),
                        dead.ticket().reason()))
                .toList();
    }
}
