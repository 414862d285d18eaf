package dev.foldlog.internal.queue;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.document.Document;
import dev.foldlog.internal.document.Filter;
import dev.foldlog.internal.entry.Entry;
import dev.foldlog.internal.json.Json;
import dev.foldlog.internal.json.Pointer;
import dev.foldlog.internal.layout.Layout;
import dev.foldlog.internal.operation.Operation;
import dev.foldlog.internal.operation.Result;
import dev.foldlog.internal.state.View;
import dev.foldlog.internal.transaction.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What operators do to a queue. */
public final class QueueAdmin {
    /** How many items are in each state. {@code oldestSeq} added the oldest that is ready, and is 0 if none is. */
    public record Depth(
            long ready, long leased, long delayed, long dead, long finished, long oldestSeq, long attempts) {}

    /** An item that has used up its attempts. */
    public record Dead(Entry item, Ticket ticket) {}

    private QueueAdmin() {}

    /** Returns the collections that have been used as queues. */
    public static List<String> pointers(View view) {
        List<String> pointers = new ArrayList<>();
        view.all(Ledger.QUEUES).forEach(entry -> pointers.add(entry.key()));
        return pointers;
    }

    /** Sets the attempts, unless they are 0, and the rule, unless it is null. An empty rule makes every item ready. */
    public static Operation configure(Pointer collection, long attempts, @Nullable String rule) {
        if (rule != null && !rule.isEmpty()) {
            Filter.condition(Limits.checkText("the rule", rule));
        }
        return (document, nowMillis) -> {
            Ledger ledger = new Ledger(document, document.create(collection), "queue");
            ledger.mostAttempts = attempts > 0 ? attempts : ledger.mostAttempts;
            if (rule != null
                    && !rule.equals(requireNonNullElse(document.view().layout().readinessRule(ledger.pointer), ""))) {
                document.add(Layout.setReadinessRule("queue", ledger.pointer, rule));
                ledger.cursor = 0;
            }
            ledger.save();
            return Result.DONE;
        };
    }

    public static long attempts(long attempts) {
        if (attempts < 1) {
            throw new InvalidInputException("an item needs at least 1 attempt");
        }
        return attempts;
    }

    /** Gives dead items all their attempts again: those named, or with none named, all. Its result is their number. */
    public static Operation redrive(Pointer collection, Set<String> keys) {
        return (document, nowMillis) -> {
            List<Dead> dead = dead(document, collection).stream()
                    .filter(each -> keys.isEmpty() || keys.contains(each.item.key()))
                    .toList();
            if (!dead.isEmpty()) {
                Ledger ledger = new Ledger(document, document.create(collection), "redrive");
                for (Dead each : dead) {
                    ledger.remove(each.item.key(), ledger.find(each.item));
                    ledger.schedule(each.item.key(), Ticket.fresh(each.item), nowMillis, 0);
                }
                ledger.save();
            }
            return new Result(true, Json.number(dead.size()).toBytes(), 0);
        };
    }

    public static List<Dead> dead(Document document, Pointer collection) {
        String pointer = document.find(collection);
        List<Dead> dead = new ArrayList<>();
        for (Entry entry :
                pointer == null ? List.<Entry>of() : document.view().all(new Ledger(document, pointer, "").dead)) {
            Entry item = document.get(collection, entry.key());
            Ticket ticket = Ticket.decode(entry.value());
            if (item != null && item.position() == ticket.position()) {
                dead.add(new Dead(item, ticket));
            }
        }
        return dead;
    }

    /** Reads the whole collection. */
    public static Depth depth(Document document, Pointer collection, long nowMillis) {
        Ledger ledger = Ledger.of(document, collection, "");
        long ready = 0;
        long leased = 0;
        long delayed = 0;
        long dead = 0;
        long finished = 0;
        long oldestSeq = 0;
        for (Entry item : document.view().all(ledger.pointer)) {
            Ledger.Filed filed = ledger.find(item);
            if (filed != null && filed.place().equals(ledger.dead)) {
                dead++;
            } else if (filed != null
                    && !filed.place().equals(ledger.finished)
                    && filed.ticket().dueMillis() > nowMillis) {
                leased += filed.ticket().claimSeq() > 0 ? 1 : 0;
                delayed += filed.ticket().claimSeq() > 0 ? 0 : 1;
            } else if ((filed != null && filed.place().equals(ledger.finished)) || !ledger.isReady(item)) {
                finished++;
            } else if (ready++ == 0) {
                oldestSeq = item.bornAt();
            }
        }
        return new Depth(ready, leased, delayed, dead, finished, oldestSeq, ledger.mostAttempts);
    }
}
