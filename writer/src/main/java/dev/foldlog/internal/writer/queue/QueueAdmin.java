package dev.foldlog.internal.writer.queue;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.document.Filter;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.entry.Lookahead;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.operation.LambdaOperation;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Result;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What operators do with a queue: configure it, count and list its items, and redrive the dead ones. */
public final class QueueAdmin {
    /**
     * How many items are in each state.
     *
     * @param oldestSeq the seq that added the oldest ready item, or 0 if none is ready
     * @param attempts how many attempts the queue gives an item
     */
    public record Depth(
            long ready, long leased, long delayed, long dead, long finished, long oldestSeq, long attempts) {}

    /** An item that no claim gets until it is redriven. */
    public record Dead(Entry item, long attempts, String reason) {}

    /** An item's state, as the next claim would find it. */
    private enum ItemState {
        READY,
        LEASED,
        DELAYED,
        DEAD,
        FINISHED
    }

    private QueueAdmin() {}

    /** Returns the collections that have been used as queues. */
    public static List<String> pointers(View view) {
        List<String> pointers = new ArrayList<>();
        view.all(Hidden.QUEUES.collection()).forEach(entry -> pointers.add(entry.key()));
        return pointers;
    }

    /**
     * Sets how many attempts an item gets, and the rule that says which items are ready.
     *
     * @param attempts 0 to leave the number as it is
     * @param rule null to leave the rule as it is; empty to make every item ready
     */
    public static Operation configure(Pointer collection, long attempts, @Nullable String rule) {
        if (rule != null && !rule.isEmpty()) {
            Filter.condition(Limits.checkText("the rule", rule));
        }
        return new LambdaOperation(Arrays.asList("queue", collection, attempts, rule), (document, nowMillis) -> {
            LedgerEditor ledger = new LedgerEditor(document, document.create(collection), Cause.QUEUE);
            ledger.mostAttempts = attempts > 0 ? attempts : ledger.mostAttempts;
            if (rule != null
                    && !rule.equals(requireNonNullElse(document.view().layout().readinessRule(ledger.pointer), ""))) {
                document.add(Layout.setReadinessRule(Cause.QUEUE, ledger.pointer, rule));
                ledger.cursor = 0;
            }
            ledger.save();
            return new Result.Done();
        });
    }

    public static long attempts(long attempts) {
        if (attempts < 1) {
            throw new InvalidInputException("an item needs at least 1 attempt");
        }
        return attempts;
    }

    /** Gives dead items all their attempts again: those with these keys, or all of them if there are no keys. */
    public static Operation redrive(Pointer collection, Set<String> keys) {
        return new Redrive(collection, keys);
    }

    /** Returns the parked items, and then those whose last lease has run out, which the next claim parks. */
    public static List<Dead> dead(Document document, Pointer collection, long nowMillis) {
        Ledger ledger = new Ledger(document, Ledger.pointerOf(document, collection));
        List<Dead> dead = new ArrayList<>();
        addDead(document, ledger, document.view().scan(ledger.dead, 0), nowMillis, dead);
        for (Lane lane : ledger.lanes) {
            addDead(document, ledger, document.view().scan(lane.collection, lane.start), nowMillis, dead);
        }
        return dead;
    }

    private static void addDead(
            Document document, Ledger ledger, Iterator<Entry> tickets, long nowMillis, List<Dead> dead) {
        tickets.forEachRemaining(entry -> {
            Entry item = document.view().get(ledger.pointer, entry.key());
            Ticket ticket = Ticket.decode(entry.value());
            if (item != null
                    && item.position() == ticket.position()
                    && stateOf(ledger, item, nowMillis) == ItemState.DEAD) {
                dead.add(new Dead(document.readable(ledger.pointer, item), ticket.attempts(), ticket.failure()));
            }
        });
    }

    /** Returns the items that are neither dead nor finished. */
    public static Iterator<Entry> pending(Document document, Pointer collection, long nowMillis) {
        Ledger ledger = new Ledger(document, Ledger.pointerOf(document, collection));
        return Lookahead.map(
                document.view().scan(ledger.pointer, 0), item -> switch (stateOf(ledger, item, nowMillis)) {
                    case READY, LEASED, DELAYED -> document.readable(ledger.pointer, item);
                    case DEAD, FINISHED -> null;
                });
    }

    /**
     * Counts the items in each state. Without a readiness rule an item that has no ticket is ready, so only the tickets
     * are read. With a rule, every item is.
     */
    public static Depth depth(Document document, Pointer collection, long nowMillis) {
        View view = document.view();
        Ledger ledger = new Ledger(document, Ledger.pointerOf(document, collection));
        Map<ItemState, Long> counts = new EnumMap<>(ItemState.class);
        if (view.layout().readinessRule(ledger.pointer) != null) {
            view.all(ledger.pointer).forEach(item -> counts.merge(stateOf(ledger, item, nowMillis), 1L, Long::sum));
        } else {
            counts.put(ItemState.READY, view.size(ledger.pointer));
            for (String place : ledger.places()) {
                for (Entry ticket : view.all(place)) {
                    Entry item = view.get(ledger.pointer, ticket.key());
                    Ledger.Filed filed = item == null ? null : ledger.find(item);
                    if (item != null && filed != null && filed.place().equals(place)) {
                        counts.merge(ItemState.READY, -1L, Long::sum);
                        counts.merge(stateOf(ledger, item, nowMillis), 1L, Long::sum);
                    }
                }
            }
        }
        long oldestSeq = 0;
        Iterator<Entry> items = view.scan(ledger.pointer, 0);
        while (oldestSeq == 0 && counts.getOrDefault(ItemState.READY, 0L) > 0) {
            Entry item = items.next();
            oldestSeq = stateOf(ledger, item, nowMillis) == ItemState.READY ? item.bornAt() : 0;
        }
        return new Depth(
                counts.getOrDefault(ItemState.READY, 0L),
                counts.getOrDefault(ItemState.LEASED, 0L),
                counts.getOrDefault(ItemState.DELAYED, 0L),
                counts.getOrDefault(ItemState.DEAD, 0L),
                counts.getOrDefault(ItemState.FINISHED, 0L),
                oldestSeq,
                ledger.mostAttempts);
    }

    private static ItemState stateOf(Ledger ledger, Entry item, long nowMillis) {
        Ledger.Filed filed = ledger.find(item);
        if (filed == null) {
            return ledger.items.isReady(item) ? ItemState.READY : ItemState.FINISHED;
        }
        Lane lane = ledger.laneOf(filed);
        if (lane == null) {
            return filed.place().equals(ledger.dead) ? ItemState.DEAD : ItemState.FINISHED;
        }
        if (lane.leftMillis(filed.ticket(), nowMillis) > 0) {
            return filed.ticket().claimSeq() > 0 ? ItemState.LEASED : ItemState.DELAYED;
        }
        return !ledger.items.isReady(item)
                ? ItemState.FINISHED
                : ledger.isSpent(item, filed.ticket()) ? ItemState.DEAD : ItemState.READY;
    }
}
