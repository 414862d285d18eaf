package dev.foldlog.internal.writer.operation;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.diff.Suspects;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.order.Order;
import dev.foldlog.internal.projector.state.StateDifference;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import dev.foldlog.internal.writer.edit.Placer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives records the values that they had in a past state. This is a new transaction, so the history stays.
 *
 * @param collection null for the whole document, or for the top level if there are keys
 * @param keys empty for the whole collection
 */
public record Revert(View past, @Nullable Pointer collection, List<String> keys) implements Operation {

    @Override
    public Result apply(DocumentEditor document, long nowMillis) {
        if (collection == null && keys.isEmpty()) {
            Suspects suspects = past.layout().isTdl() ? Suspects.ALL : Suspects.between(past, document.view());
            if (suspects.areKnown()) {
                written(document, suspects);
            } else {
                all(document);
            }
        } else {
            records(document, requireNonNullElse(collection, Pointer.ROOT));
        }
        return document.events().isEmpty() ? new Result.Absent() : new Result.Done();
    }

    private void records(DocumentEditor document, Pointer within) {
        Document then = new Document(past);
        Set<String> wanted = new LinkedHashSet<>(keys);
        if (keys.isEmpty()) {
            then.list(within).forEachRemaining(entry -> wanted.add(entry.key()));
            document.list(within).forEachRemaining(entry -> wanted.add(entry.key()));
        }
        for (String key : wanted) {
            Entry old = then.get(within, key);
            Entry now = document.get(within, key);
            if (old == null && now == null) {
                throw new Target(within, key).notFound();
            }
            if (old == null) {
                document.delete(Cause.REVERT, within, key, DocumentEditor.Reach.FORCE);
            } else if (now == null || !Arrays.equals(old.value(), now.value())) {
                document.put(Cause.REVERT, within, key, old.value(), DocumentEditor.Reach.FORCE);
            }
        }
    }

    /** Like {@link #all}, when the layout is unchanged and no record has been moved, so that only suspects can differ. */
    private void written(DocumentEditor document, Suspects suspects) {
        View now = document.view();
        for (String pointer : past.pointers()) {
            for (Entry added : suspects.in(now, pointer)) {
                if (past.get(pointer, added.key()) == null) {
                    document.retireKey(Cause.REVERT, pointer, added.key());
                    document.add(Event.delete(Cause.REVERT, pointer, added.key()));
                }
            }
            for (Entry old : suspects.in(past, pointer)) {
                Entry present = now.get(pointer, old.key());
                if (present == null || !Arrays.equals(present.value(), old.value())) {
                    document.add(Event.put(Cause.REVERT, pointer, old.key(), old.value()));
                }
                if ((present == null || present.position() != old.position()) && !wasLast(pointer, old)) {
                    document.move(pointer, old.key(), Order.placeOf(past, pointer, old));
                }
            }
        }
    }

    /** A record that was last needs no place, since a record that is inserted again goes to the end. */
    private boolean wasLast(String pointer, Entry old) {
        return past.changedAt(Order.placesOf(pointer)) == 0
                && !past.scan(pointer, old.position() + 1).hasNext();
    }

    /**
     * Reverts the whole document. It compares records as they are stored, so that their order and spelling come back
     * too. Key counters and the readiness rules of queues are not reverted.
     */
    private void all(DocumentEditor document) {
        View now = document.view();
        Set<String> pointers = new LinkedHashSet<>(past.pointers());
        pointers.addAll(now.pointers());
        List<Event> events = new ArrayList<>();
        pointers.forEach(pointer -> StateDifference.ofValues(now, past, pointer, Cause.REVERT, events::add));
        StateDifference.ofValues(now, past, Event.LAYOUT, Cause.REVERT, event -> {
            if (Layout.isPointer(event.key())) {
                events.add(event);
            }
        });
        if (!now.layout().envelope().equals(past.layout().envelope())) {
            events.add(Layout.setEnvelope(Cause.REVERT, past.layout().envelope()));
        }
        events.stream()
                .filter(event -> event.kind() == Event.Kind.DELETE && !event.hidden())
                .forEach(event -> document.retireKey(Cause.REVERT, event.collection(), event.key()));
        events.forEach(document::add);
        for (String pointer : past.layout().isTdl() ? List.of("") : past.pointers()) {
            List<String> together = Order.orderedWith(past, pointer);
            List<Placer.Name> order = new ArrayList<>();
            Order.across(past, together)
                    .forEachRemaining(record -> order.add(
                            new Placer.Name(record.pointer(), record.entry().key())));
            document.arrange(together, order);
        }
    }
}
