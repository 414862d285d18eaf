package dev.foldlog.internal.operation;

import dev.foldlog.internal.document.Document;
import dev.foldlog.internal.entry.Entry;
import dev.foldlog.internal.entry.RequestIds;
import dev.foldlog.internal.json.Json;
import dev.foldlog.internal.layout.Layout;
import dev.foldlog.internal.queue.Claim;
import dev.foldlog.internal.queue.QueueUpkeep;
import dev.foldlog.internal.state.View;
import dev.foldlog.internal.transaction.Event;
import dev.foldlog.internal.transaction.Limits;
import dev.foldlog.internal.transaction.Origin;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Operations that take effect together or not at all.
 *
 * @param id under which the reply is remembered, so that repeating the request writes nothing
 */
public record Request(
        List<Operation> operations, Origin origin, @Nullable String id) {
    /** What a request would do. {@code events} is empty if it changes nothing. */
    public record Decision(List<Event> events, Outcome outcome) {}

    public Request {
        if (id != null) {
            Limits.checkText("the request id", id);
        }
    }

    public long weightBytes() {
        long weight = 0;
        for (Operation operation : operations) {
            weight += 200 + operation.weightBytes();
        }
        return weight;
    }

    /** Returns the events if the layout alone decides them all, or null. */
    public @Nullable List<Event> blindEvents(Layout layout) {
        if (id != null || operations.isEmpty()) {
            return null;
        }
        List<Event> events = new ArrayList<>(operations.size());
        for (Operation operation : operations) {
            Event event = operation.blindEvent(layout);
            if (event == null) {
                return null;
            }
            events.add(event);
        }
        return events;
    }

    /** Returns the results that go with {@link #blindEvents}. */
    public List<Result> blindResults() {
        return operations.size() == 1
                ? List.of(operations.get(0).blindResult())
                : operations.stream().map(Operation::blindResult).toList();
    }

    /** Returns the reply that is remembered for an id, if there is one. */
    public static @Nullable Outcome firstReply(View view, @Nullable String id, long nowMillis) {
        if (id == null) {
            return null;
        }
        Entry reply = view.get(RequestIds.today(nowMillis), id);
        reply = reply != null ? reply : view.get(RequestIds.yesterday(nowMillis), id);
        return reply == null
                ? null
                : new Outcome(
                        reply.version(),
                        Json.of(reply.value()).elements().stream()
                                .map(Result::decode)
                                .toList());
    }

    /** Decides the request against the state at the end of the log, or throws to refuse it. */
    public Decision decide(View head, long nowMillis) {
        Outcome first = firstReply(head, id, nowMillis);
        if (first != null) {
            return new Decision(List.of(), first);
        }
        Document document = new Document(head);
        List<Result> results = new ArrayList<>(operations.size());
        for (Operation operation : operations) {
            results.add(operation.apply(document, nowMillis));
        }
        QueueUpkeep.after(document, head, nowMillis);
        // A claim that found nothing has nothing to repeat, and may be tried again under its id.
        boolean emptyClaim = operations.size() == 1
                && operations.get(0) instanceof Claim
                && !results.get(0).found();
        if (id != null && !emptyClaim) {
            Json reply = Json.array();
            results.forEach(result -> reply.elements().add(result.encode()));
            document.add(Event.put("remember", RequestIds.today(nowMillis), id, reply.toBytes()));
        }
        List<Event> events = document.events();
        return new Decision(events, new Outcome(head.seq() + (events.isEmpty() ? 0 : 1), results));
    }
}
