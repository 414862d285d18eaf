package dev.foldlog.internal.api.protocol;

import dev.foldlog.internal.writer.operation.Result;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.error.FoldlogException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.api.store.ChangeFilter;
import dev.foldlog.internal.api.store.Follower;
import dev.foldlog.internal.api.store.OpenStore;
import dev.foldlog.internal.api.store.Queues;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.api.typed.RecordCodec;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.base.threads.Threads;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.JsonValidator;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.json.SourceText;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.document.Filter;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.history.Point;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Target;
import dev.foldlog.internal.writer.queue.Lease;
import dev.foldlog.internal.writer.queue.QueueAdmin;
import dev.foldlog.internal.writer.request.Outcome;
import dev.foldlog.internal.writer.request.Request;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One stream of requests. One thread calls {@link #accept}, which starts each write at once; one thread, perhaps another,
 * writes the replies in order. A read is done only then, at the seq that its place in the stream gives it, so it sees
 * the requests before it without holding up those after it.
 */
public final class Conversation {
    /** The request itself, {@code ops} and a step may lie around a value. */
    private static final int ENVELOPE_DEPTH = 3;

    private final @Nullable OpenStore writable;
    private final StoreReader reader;
    private final Pointer defaultCollection;
    private final BooleanSupplier stopping;
    private final OperationParser parser = new OperationParser();
    /** The last seq that a reply has rested on. Only the replying thread uses it. */
    private long repliedSeq;

    /** Without a store to write to, every request that would write is refused. */
    public Conversation(StoreReader reader, @Nullable OpenStore writable, Pointer defaultCollection) {
        this(reader, writable, defaultCollection, () -> false);
    }

    /** Once {@code stopping}, a request that waits is answered as if its time were up. */
    public Conversation(
            StoreReader reader, @Nullable OpenStore writable, Pointer defaultCollection, BooleanSupplier stopping) {
        this.stopping = stopping;
        this.writable = writable;
        this.reader = reader;
        this.defaultCollection = defaultCollection;
    }

    /** Returns the reply to a line that cannot be taken. */
    public static Reply refusal(long lineNumber, FoldlogException problem) {
        return out -> {
            throw numbered(lineNumber, problem);
        };
    }

    /** Starts the request on a line. The array is not used after this returns. */
    public Reply accept(long lineNumber, byte[] line) {
        try {
            int start = SourceText.afterByteOrderMark(line);
            boolean spaced =
                    JsonValidator.check("the request", line, start, line.length, Limits.NESTING + ENVELOPE_DEPTH);
            return start(
                    lineNumber,
                    new Fields(Json.of(spaced || start > 0 ? JsonText.compact(line, start, line.length) : line)));
        } catch (FoldlogException e) {
            return refusal(lineNumber, e);
        }
    }

    private Reply start(long lineNumber, Fields fields) {
        String op = fields.requiredText("op");
        Pointer collection = parser.collection(fields, defaultCollection);
        String id = fields.text("id");
        Origin origin = op.equals("log")
                ? reader.settings().origin()
                : reader.settings().origin().with(fields.text("actor"), fields.text("note"));
        Reply read = switch (op) {
            case "get" -> get(new Target(collection, fields.requiredText("key")), view(fields));
            case "list" -> list(collection, filter(fields), view(fields));
            case "publish" -> Reply.slow(out -> out.done(store().compactor().publish()));
            case "queue" -> queue(collection, fields, origin);
            case "log" -> log(collection.isRoot() ? null : collection.text(), fields);
            default -> null;
        };
        if (read != null) {
            fields.requireNoMore(op);
            return read;
        }
        boolean several = op.equals("txn");
        List<Operation> operations =
                several ? parser.steps(fields, collection) : List.of(parser.operation(op, fields, collection));
        Duration wait = op.equals("claim") ? fields.seconds("wait", Duration.ZERO) : Duration.ZERO;
        fields.requireNoMore(op);
        Request request = new Request(operations, origin, id);
        CompletableFuture<Outcome> future = store().submit(request, Function.identity(), false);
        if (!wait.isZero()) {
            return Reply.slow(write(lineNumber, future, (out, first) -> {
                Outcome outcome = !first.last(Result.Leased.class).items().isEmpty()
                        ? first
                        : Queues.claim(store(), request, wait, empty -> stopping.getAsBoolean());
                repliedSeq = Math.max(repliedSeq, outcome.seq());
                out.claimed(outcome);
            }));
        }
        return write(
                lineNumber,
                future,
                switch (op) {
                    case "txn" -> ReplyWriter::transacted;
                    case "enqueue" -> ReplyWriter::enqueued;
                    case "claim" -> ReplyWriter::claimed;
                    default -> ReplyWriter::written;
                });
    }

    private Reply queue(Pointer collection, Fields fields, Origin origin) {
        long attempts = fields.has("attempts") ? QueueAdmin.attempts(fields.count("attempts", 0)) : 0;
        String rule = fields.text("ready");
        boolean listsDead = fields.flag("dead");
        fields.requireNoMore("queue");
        CompletableFuture<Long> set = attempts == 0 && rule == null
                ? CompletableFuture.completedFuture(0L)
                : store().submit(
                                new Request(List.of(QueueAdmin.configure(collection, attempts, rule)), origin, null),
                                Outcome::seq,
                                false);
        Supplier<View> state = inTurn();
        return Reply.slow(out -> {
            repliedSeq = Math.max(repliedSeq, Threads.await(set));
            View view = state.get();
            Json status = Descriptions.of(Queues.status(reader, view, collection));
            out.with(
                    view.seq(),
                    listsDead
                            ? status.with(
                                    "items",
                                    Json.array(
                                            Queues.dead(reader, view, collection, RecordCodec.RAW), Descriptions::of))
                            : status);
        });
    }

    /** One batch of changes. Its seq is how far the log was read, so the next request starts after it. */
    private Reply log(@Nullable String pointer, Fields fields) {
        ChangeFilter filter = new ChangeFilter(
                pointer,
                fields.text("key"),
                requireNonNullElse(fields.text("prefix"), ""),
                fields.text("actor"),
                fields.flag("all"));
        long firstSeq = fields.count("from", 0);
        String cursor = fields.text("cursor");
        long waitNanos = Duration.ofMillis(Lease.millis(fields.seconds("wait", Duration.ZERO)))
                .toNanos();
        return Reply.slow(out -> {
            try (Follower follower = new Follower(reader, filter, firstSeq, writable, cursor)) {
                Json changes = Json.array();
                long end = System.nanoTime() + waitNanos;
                do {
                    follower.step(
                            Long.MAX_VALUE,
                            Duration.ofNanos(Math.max(0, end - System.nanoTime())),
                            change -> changes.elements().add(Descriptions.of(change)),
                            stopping);
                } while (changes.elements().isEmpty()
                        && !stopping.getAsBoolean()
                        && (end - System.nanoTime() > 0 || follower.seq() < reader.head()));
                out.with(follower.seq(), Json.object().with("changes", changes));
            }
        });
    }

    private Reply write(long lineNumber, CompletableFuture<Outcome> future, BiConsumer<ReplyWriter, Outcome> spelling) {
        return new Reply() {
            @Override
            public void writeTo(ReplyWriter out) {
                try {
                    Outcome outcome = Threads.await(future);
                    repliedSeq = Math.max(repliedSeq, outcome.seq());
                    spelling.accept(out, outcome);
                } catch (InvalidInputException e) {
                    throw numbered(lineNumber, e);
                }
            }

            @Override
            public boolean isReady() {
                return future.isDone();
            }
        };
    }

    private static Reply get(Target target, Supplier<View> view) {
        return out -> {
            Entry entry = new Document(view.get()).get(target.collection(), target.key());
            if (entry == null) {
                throw target.notFound();
            }
            out.found(entry);
        };
    }

    private static Reply list(Pointer collection, Filter filter, Supplier<View> view) {
        return out -> {
            View state = view.get();
            out.items(state.seq(), filter.apply(new Document(state).list(collection)));
        };
    }

    private OpenStore store() {
        if (writable == null) {
            throw new InvalidInputException("the store is served read-only");
        }
        return writable;
    }

    private Supplier<View> view(Fields fields) {
        String at = fields.text("at");
        if (at != null) {
            Point point = Point.parse(at, reader.settings().log().clock(), ZoneId.systemDefault());
            return () -> reader.past(reader.seqAt(point));
        }
        return inTurn();
    }

    /** Gives the state after the requests before this one, and none of those after it. */
    private Supplier<View> inTurn() {
        View edited = reader.unloggedEdit();
        long arrivalSeq = reader.head();
        return () ->
                edited != null && edited.seq() >= repliedSeq ? edited : reader.at(Math.max(arrivalSeq, repliedSeq));
    }

    private static Filter filter(Fields fields) {
        Json where = fields.optional("where", Json::isObject, "an object");
        List<Map.Entry<Pointer, String>> conditions = new ArrayList<>();
        (where == null ? Json.object() : where).members().forEach((field, value) -> {
            if (value.isContainer()) {
                throw new InvalidInputException(
                        "\"where\" matches scalars, but " + JsonText.quoted(field) + " is given " + value.kind());
            }
            conditions.add(Filter.condition(field, value.text()));
        });
        return new Filter(Objects.requireNonNullElse(fields.text("prefix"), ""), conditions);
    }

    private static FoldlogException numbered(long lineNumber, FoldlogException problem) {
        // A request is one line, so the parser's own line number says nothing.
        return problem instanceof InvalidInputException
                ? new InvalidInputException(
                        "line " + lineNumber + ": " + problem.getMessage().replace(" at line 1, ", " at "), problem)
                : problem;
    }
}
