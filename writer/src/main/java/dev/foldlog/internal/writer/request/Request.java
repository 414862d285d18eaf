package dev.foldlog.internal.writer.request;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.requests.RequestDays;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Result;
import dev.foldlog.internal.writer.operation.StoredResult;
import dev.foldlog.internal.writer.queue.QueueUpkeep;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Operations that take effect together or not at all.
 *
 * @param id if not null, the reply is remembered under this id, and a repeat of the request gets that reply and writes
 *     nothing
 * @param digest of what the operations ask for, to tell a repeat from another request with that id; null without an id
 */
public record Request(
        List<Operation> operations,
        Origin origin,
        @Nullable String id,
        @Nullable String digest) {
    /**
     * A remembered reply is an array of results, followed by an object that holds the request's digest under this name.
     * That object is missing if format 1 wrote the reply, or if an erasure removed it.
     */
    public static final String DIGEST = "asked";

    /** What a request would do. {@code events} is empty if it changes nothing. */
    public record Decision(List<Event> events, Outcome outcome) {}

    public Request {
        if (id != null) {
            Limits.checkText("the request id", id);
        }
    }

    public Request(List<Operation> operations, Origin origin, @Nullable String id) {
        this(operations, origin, id, id == null ? null : RequestDigest.of(id, askedBy(operations)));
    }

    private static List<?> askedBy(List<Operation> operations) {
        return operations.stream()
                .map(Operation::asked)
                .filter(asked -> !asked.isEmpty())
                .toList();
    }

    /**
     * Returns this request with a digest of {@code asked} in place of that of its operations. An update or a
     * transaction needs this, because the user's code may compute other operations on each try.
     */
    public Request knownAs(List<?> asked) {
        return id == null ? this : new Request(operations, origin, id, RequestDigest.of(id, List.of(asked)));
    }

    /** Returns a request with other operations, but with the same id and digest. */
    public Request with(List<Operation> computed) {
        return new Request(computed, origin, id, digest);
    }

    public long weightBytes() {
        long weight = 0;
        for (Operation operation : operations) {
            weight += 200 + operation.weightBytes();
        }
        return weight;
    }

    /** Returns the events if every operation has a {@link Operation#blindEvent} and there is no id, or else null. */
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

    /**
     * Returns the reply that is remembered for the id, or null if there is none.
     *
     * @throws InvalidInputException if the id was used for a different request
     */
    public @Nullable Outcome firstReply(View view, long nowMillis) {
        if (id == null) {
            return null;
        }
        Entry reply = new RequestDays(view, view::changedAt, nowMillis).find(id);
        if (reply == null) {
            return null;
        }
        List<StoredResult> stored = new ArrayList<>();
        for (Json element : Json.of(reply.value()).elements()) {
            Json asked = element.get(DIGEST);
            if (asked == null) {
                stored.add(StoredResult.decode(element));
            } else if (!asked.text().equals(digest)) {
                throw new InvalidInputException("the request id " + JsonText.quoted(id)
                        + " was already used for a different request, at seq " + reply.version()
                        + ", so nothing was written; give each request its own");
            }
        }
        if (stored.isEmpty()) {
            return new Outcome(reply.version(), Collections.nCopies(operations.size(), new Result.Redacted()));
        }
        // Results are paired with operations from the end, because a repeat may start with other checks than the first
        // try did. A request whose operations are yet to be computed has none to pair them with.
        List<Result> results = new ArrayList<>(stored.size());
        int index = operations.size() - stored.size();
        for (StoredResult result : stored) {
            results.add(index < 0 ? result.plain() : operations.get(index).recall(result));
            index++;
        }
        return new Outcome(reply.version(), results);
    }

    /** Decides the request against the state at the end of the log, or throws to refuse it. */
    public Decision decide(View head, long nowMillis) {
        Outcome first = firstReply(head, nowMillis);
        if (first != null) {
            return new Decision(List.of(), first);
        }
        DocumentEditor document = new DocumentEditor(head);
        List<Result> results = new ArrayList<>(operations.size());
        for (Operation operation : operations) {
            results.add(operation.apply(document, nowMillis));
        }
        QueueUpkeep.after(document, head, nowMillis);
        // A claim that found nothing is not remembered, so that it can be tried again under the same id.
        boolean emptyClaim = operations.size() == 1
                && results.get(0) instanceof Result.Leased leased
                && leased.items().isEmpty();
        if (id != null && !emptyClaim) {
            Json reply = Json.array(results, result -> StoredResult.of(result).encode());
            reply.elements().add(Json.object().with(DIGEST, requireNonNull(digest)));
            new RequestDays(head, head::changedAt, nowMillis)
                    .remember(id, reply.toBytes())
                    .forEach(document::add);
        }
        List<Event> events = document.events();
        return new Decision(events, new Outcome(head.seq() + (events.isEmpty() ? 0 : 1), results));
    }
}
