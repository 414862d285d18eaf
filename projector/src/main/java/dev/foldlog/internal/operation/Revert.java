package dev.foldlog.internal.operation;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.internal.document.Document;
import dev.foldlog.internal.entry.Entry;
import dev.foldlog.internal.json.Pointer;
import dev.foldlog.internal.layout.Layout;
import dev.foldlog.internal.order.Order;
import dev.foldlog.internal.order.Placer;
import dev.foldlog.internal.state.StateDifference;
import dev.foldlog.internal.state.View;
import dev.foldlog.internal.transaction.Event;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes records what they were, in a new transaction.
 *
 * @param collection null for the whole document
 * @param keys empty for the whole collection
 */
public record Revert(View past, @Nullable Pointer collection, List<String> keys) implements Operation {
    public static final String OP = "revert";

    @Override
    public Result apply(Document document, long nowMillis) {
        if (collection == null && keys.isEmpty()) {
            all(document);
        } else {
            records(document, requireNonNullElse(collection, Pointer.ROOT));
        }
        return document.events().isEmpty() ? Result.MISSING : Result.DONE;
    }

    private void records(Document document, Pointer within) {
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
                document.delete(OP, within, key, Document.Reach.FORCE);
            } else if (now == null || !Arrays.equals(old.value(), now.value())) {
                document.put(OP, within, key, old.value(), Document.Reach.FORCE);
            }
        }
    }

    /** Works on the stored records, so that order and spelling come back too. Counters and queues' rules stay. */
    private void all(Document document) {
        View now = document.view();
        Set<String> pointers = new LinkedHashSet<>(past.pointers());
        pointers.addAll(now.pointers());
        List<Event> events = new ArrayList<>();
        pointers.forEach(pointer -> StateDifference.ofValues(now, past, pointer, OP, events::add));
        StateDifference.ofValues(now, past, Event.LAYOUT, OP, event -> {
            if (Layout.isPointer(event.key())) {
                events.add(event);
            }
        });
        if (!now.layout().envelope().equals(past.layout().envelope())) {
            events.add(Layout.setEnvelope(OP, past.layout().envelope()));
        }
        events.stream()
                .filter(event -> event.kind() == Event.Kind.DELETE && !event.hidden())
                .forEach(event -> document.retireKey(OP, event.collection(), event.key()));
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
