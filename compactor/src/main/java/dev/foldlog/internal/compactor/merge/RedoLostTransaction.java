package dev.foldlog.internal.compactor.merge;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonEquality;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.LoggedTransaction;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.projector.layout.Shape;
import dev.foldlog.internal.projector.requests.RequestDays;
import dev.foldlog.internal.projector.requests.RequestIds;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import dev.foldlog.internal.writer.operation.Increment;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Result;
import dev.foldlog.internal.writer.operation.Target;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Applies again a transaction that was acknowledged and then lost, to a store that has gone on without it.
 *
 * <p>The transaction applies whole if its records still have the values that it started from. If it was a single
 * increment, its amount is added whatever the value is now. Otherwise each of its records is listed as a conflict, and
 * the result is {@link Result#MISSING}.
 *
 * @param name identifies the transaction in the note that it was redone, since several hosts may bring it back
 * @param reply the event that remembered its request id, if it had one
 * @param carried its events that are logged again as they are: those about conflicts, and, if it was itself a redo, the
 *     notes that say so
 * @param holdsBack whether to list conflicts even if the transaction could apply
 */
public record RedoLostTransaction(
        String name,
        long lostSeq,
        List<LostChange> steps,
        @Nullable Event reply,
        List<Event> carried,
        boolean holdsBack)
        implements Operation {
    private static final String REDONE = Hidden.REDONE.collection();

    /** One record's value before and after the transaction. Null means that the record was not there. */
    public record LostChange(
            Cause cause, Pointer collection, String key, byte @Nullable [] before, byte @Nullable [] after) {}

    /**
     * Finds what a transaction did, from the states around it. {@code before} is no longer read once {@code after} is
     * called, so both may come from one replay.
     */
    public static RedoLostTransaction of(String name, LoggedTransaction lost, View before, Supplier<View> after) {
        Map<String, Event> touched = new LinkedHashMap<>();
        lost.events().stream()
                .filter(event -> !event.hidden()
                        && event.keptVersion() == 0
                        && !event.cause().onlyRestructures())
                .forEach(event -> touched.put(Pointer.child(event.collection(), event.key()), event));
        List<Event> outermost = touched.values().stream()
                .filter(event -> !liesWithin(event.collection(), touched.keySet()))
                .toList();
        List<byte @Nullable []> oldValues = valuesIn(before, outermost);
        List<byte @Nullable []> newValues = valuesIn(after.get(), outermost);
        List<LostChange> steps = new ArrayList<>();
        for (int i = 0; i < outermost.size(); i++) {
            Event event = outermost.get(i);
            Pointer collection = Pointer.stored(event.collection());
            steps.add(new LostChange(event.cause(), collection, event.key(), oldValues.get(i), newValues.get(i)));
        }
        Event reply = lost.events().stream()
                .filter(event -> RequestIds.holdsReplies(event.collection()))
                .findFirst()
                .orElse(null);
        Set<String> carriedCollections = Set.of(REDONE, Hidden.CONFLICTS.collection());
        List<Event> carried = lost.events().stream()
                .filter(event -> carriedCollections.contains(event.collection()))
                .toList();
        return new RedoLostTransaction(name, lost.seq(), List.copyOf(steps), reply, carried, false);
    }

    private static List<byte @Nullable []> valuesIn(View view, List<Event> events) {
        Document document = new Document(view);
        return events.stream()
                .map(event -> OpenConflict.read(document, Pointer.stored(event.collection()), event.key()))
                .toList();
    }

    public boolean isEmpty() {
        return steps.isEmpty() && carried.isEmpty();
    }

    /** Returns a copy that lists all its records as conflicts, whatever values they have now. */
    public RedoLostTransaction heldBack() {
        return new RedoLostTransaction(name, lostSeq, steps, reply, carried, true);
    }

    @Override
    public Result apply(DocumentEditor document, long nowMillis) {
        View head = document.base();
        RequestDays requests = new RequestDays(head, head::changedAt, nowMillis);
        boolean done = head.get(REDONE, name) != null
                || carried.stream()
                        .anyMatch(event -> event.collection().equals(REDONE) && head.get(REDONE, event.key()) != null);
        if (done || (reply != null && requests.find(reply.key()) != null)) {
            return new Result.Done();
        }
        document.add(Event.put(Cause.REDO, REDONE, name, Json.number(lostSeq).toBytes()));
        carried.forEach(document::add);
        Increment increment = holdsBack ? null : asIncrement(document);
        if (increment != null) {
            increment.apply(document, nowMillis);
        } else if (!holdsBack && steps.stream().allMatch(step -> fits(step, document))) {
            steps.forEach(step -> OpenConflict.write(Cause.REDO, document, step.collection, step.key, step.after));
        } else {
            steps.forEach(step -> conflict(step, head).addTo(document));
            return new Result.Absent();
        }
        if (reply != null) {
            requests.remember(reply.key(), reply.value()).forEach(document::add);
        }
        return new Result.Done();
    }

    @Override
    public int weightBytes() {
        return steps.stream()
                .mapToInt(step -> step.after == null ? 0 : step.after.length)
                .sum();
    }

    /**
     * Returns the transaction as an increment, if all it did was add to one number in a record that is still there;
     * otherwise null.
     */
    private @Nullable Increment asIncrement(DocumentEditor document) {
        LostChange step = steps.size() == 1 ? steps.get(0) : null;
        if (step == null
                || step.cause != Cause.INCREMENT
                || OpenConflict.read(document, step.collection, step.key) == null) {
            return null;
        }
        List<Pointer> changed = RecordFields.differing(step.before, step.after);
        Json after = changed.size() == 1 ? RecordFields.at(changed.get(0), RecordFields.tree(step.after)) : null;
        BigDecimal sum = after == null ? null : JsonEquality.decimal(after);
        if (sum == null) {
            return null;
        }
        Json before = RecordFields.at(changed.get(0), RecordFields.tree(step.before));
        BigDecimal start = before == null ? BigDecimal.ZERO : requireNonNull(JsonEquality.decimal(before));
        return new Increment(new Target(step.collection, step.key), changed.get(0), sum.subtract(start));
    }

    /**
     * Returns whether a record still has the value that the transaction started from, or is already deleted as it
     * wanted. Having the value that it wrote is not enough: two hosts that each added 1 to 5 both have 6.
     */
    private static boolean fits(LostChange step, DocumentEditor document) {
        byte[] current = OpenConflict.read(document, step.collection, step.key);
        return Arrays.equals(current, step.before) || (current == null && step.after == null);
    }

    private OpenConflict conflict(LostChange step, View head) {
        Shape shape = head.layout().shape(step.collection.text());
        // In an array without keys, another row may have been given this key since.
        boolean isNewRow = step.before == null
                && step.after != null
                && shape != null
                && shape.isArray()
                && shape.keyField() == null;
        return new OpenConflict(
                step.collection,
                isNewRow ? OpenConflict.nameOfRow(requireNonNull(step.after)) : step.key,
                "the topic lost this " + step.cause + ", at seq " + lostSeq
                        + ", and a record of its transaction has changed since; if its value was computed from the old one, do it again instead of accepting it",
                step.before,
                step.after,
                isNewRow,
                null,
                "");
    }

    private static boolean liesWithin(String pointer, Set<String> records) {
        return !pointer.isEmpty()
                && (records.contains(pointer) || liesWithin(pointer.substring(0, pointer.lastIndexOf('/')), records));
    }
}
