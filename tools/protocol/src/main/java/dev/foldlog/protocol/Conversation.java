package dev.foldlog.protocol;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.Answer;
import dev.foldlog.Applied;
import dev.foldlog.Follower;
import dev.foldlog.HistoryQuery;
import dev.foldlog.RecordQuery;
import dev.foldlog.Snapshot;
import dev.foldlog.Step;
import dev.foldlog.Store;
import dev.foldlog.Submitted;
import dev.foldlog.WriteOptions;
import dev.foldlog.error.FoldlogException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.JsonValidator;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One stream of requests. One thread calls {@link #accept}, which starts each write at once. One thread, which may be
 * another, writes the replies in order. A read is carried out only when its reply is due, against the state that
 * belongs to its place in the stream. So it sees the effect of the requests before it, and does not hold up the
 * requests after it.
 */
public final class Conversation {
    /** A value may lie inside three containers: the request itself, its {@code ops}, and a step. */
    private static final int ENVELOPE_DEPTH = 3;

    private static final Duration LONGEST_WAIT = Duration.ofDays(36_500);

    private final Store store;
    private final boolean readOnly;
    private final String defaultCollection;
    private final BooleanSupplier stopping;
    private final StepParser parser = new StepParser();

    /**
     * The highest seq in a reply to a write so far. Later reads must see at least that seq. Only the replying thread
     * uses it.
     */
    private long repliedSeq;

    /**
     * Starts a conversation.
     *
     * @param readOnly whether to refuse every request that would write
     * @param stopping once this returns true, a request that waits is answered as if its time were up
     */
    public Conversation(Store store, boolean readOnly, String defaultCollection, BooleanSupplier stopping) {
        this.store = store;
        this.readOnly = readOnly;
        this.defaultCollection = defaultCollection;
        parser.stepsOn(defaultCollection); // A bad name refuses the whole conversation, and not each request.
        this.stopping = stopping;
    }

    /** Returns the error reply for a line that is not a valid request. */
    static Reply refusal(long lineNumber, FoldlogException problem) {
        return out -> {
            throw numbered(lineNumber, problem);
        };
    }

    /** Starts the request on a line. The array is not used after this returns. */
    Reply accept(long lineNumber, byte[] line) {
        try {
            Json request = JsonValidator.parse("the request", line, Limits.NESTING + ENVELOPE_DEPTH);
            return start(lineNumber, new Fields(request));
        } catch (FoldlogException e) {
            return refusal(lineNumber, e);
        }
    }

    private Reply start(long lineNumber, Fields fields) {
        String op = fields.requiredText("op");
        String collection = requireNonNullElse(fields.text("collection"), defaultCollection);
        parser.stepsOn(collection); // A bad name is refused at once, even by a request that has no use for it.
        String id = fields.text("id");
        // In a "log" request, "actor" is a filter and not an option of a write, so it is left for log() to take.
        WriteOptions options =
                op.equals("log") ? WriteOptions.none() : options(fields.text("actor"), fields.text("note"));
        Reply read = switch (op) {
            case "get" -> get(collection, fields.requiredText("key"), snapshot(fields));
            case "list" -> list(collection, query(fields), snapshot(fields));
            case "publish" -> Reply.slow(out -> out.done(writable().publish()));
            case "queue" -> queue(collection, fields, options);
            case "log" -> log(collection, fields);
            default -> null;
        };
        if (read != null) {
            fields.requireNoMore(op);
            return read;
        }
        return write(lineNumber, op, collection, fields, id == null ? options : options.requestId(id));
    }

    /** Returns the options of a write for which the client may have given an actor and a note. */
    public static WriteOptions options(@Nullable String actor, @Nullable String note) {
        WriteOptions options =
                actor == null ? WriteOptions.none() : WriteOptions.none().actor(actor);
        return note == null ? options : options.note(note);
    }

    private Reply write(long lineNumber, String op, String collection, Fields fields, WriteOptions options) {
        List<Step> steps =
                op.equals("txn") ? parser.steps(fields, collection) : List.of(parser.step(op, fields, collection));
        Duration wait = op.equals("claim") ? fields.seconds("wait", Duration.ZERO) : Duration.ZERO;
        fields.requireNoMore(op);
        Submitted request = writable().submit(options, steps);
        return new Reply() {
            @Override
            public void writeTo(ReplyWriter out) {
                try {
                    Applied applied = request.await();
                    if (!wait.isZero()
                            && applied.last(Answer.Claims.class).items().isEmpty()) {
                        applied = store.awaitClaim(options, steps.get(0), wait, empty -> stopping.getAsBoolean());
                    }
                    repliedSeq = Math.max(repliedSeq, applied.seq());
                    switch (op) {
                        case "txn" -> out.transacted(applied);
                        case "enqueue" -> out.enqueued(applied);
                        case "claim" -> out.claimed(applied);
                        default -> out.written(applied);
                    }
                } catch (InvalidInputException e) {
                    throw numbered(lineNumber, e);
                }
            }

            @Override
            public boolean isReady() {
                return wait.isZero() && request.isDone();
            }
        };
    }

    private Reply queue(String collection, Fields fields, WriteOptions options) {
        Long attempts = fields.has("attempts") ? Long.valueOf(fields.count("attempts", 0)) : null;
        String rule = fields.text("ready");
        Step configure = parser.stepsOn(collection).configureQueue(attempts, rule);
        boolean listsDead = fields.flag("dead");
        fields.requireNoMore("queue");
        Submitted set = attempts == null && rule == null ? null : writable().submit(options, List.of(configure));
        Supplier<Snapshot> inTurn = inTurn();
        return Reply.slow(out -> {
            repliedSeq = Math.max(repliedSeq, set == null ? 0 : set.await().seq());
            Snapshot state = inTurn.get();
            Json status = Descriptions.of(state.queueStatus(collection));
            out.with(
                    state.seq(),
                    listsDead
                            ? status.with("items", Json.array(state.deadItems(collection), Descriptions::of))
                            : status);
        });
    }

    /**
     * Replies with one batch of changes. Its seq is how far the log was read, so the next request starts after that.
     */
    private Reply log(String collection, Fields fields) {
        HistoryQuery filter = changes(
                collection.isEmpty() ? null : collection,
                fields.text("key"),
                fields.text("prefix"),
                fields.text("actor"));
        HistoryQuery shown = fields.flag("all") ? filter.withHidden() : filter;
        long firstSeq = fields.count("from", 0);
        String cursor = fields.text("cursor");
        Duration wait = fields.seconds("wait", Duration.ZERO);
        if (wait.compareTo(LONGEST_WAIT) > 0) {
            throw new InvalidInputException("a wait is from 0 to 100 years");
        }
        return Reply.slow(out -> {
            try (Follower follower = store.follow(firstSeq == 0 ? shown : shown.from(firstSeq), cursor)) {
                Json changes = Json.array();
                long end = System.nanoTime() + wait.toNanos();
                do {
                    follower.poll(
                            Duration.ofNanos(Math.max(0, end - System.nanoTime())),
                            change -> changes.elements().add(Descriptions.of(change)),
                            stopping);
                } while (changes.elements().isEmpty()
                        && !stopping.getAsBoolean()
                        && !Thread.currentThread().isInterrupted()
                        && (follower.seq() < store.timeline().head() || end - System.nanoTime() > 0));
                out.with(follower.seq(), Json.object().with("changes", changes));
            }
        });
    }

    /** Returns the query for the filters of the history that a client may have given. */
    public static HistoryQuery changes(
            @Nullable String collection, @Nullable String key, @Nullable String prefix, @Nullable String actor) {
        HistoryQuery query = HistoryQuery.all().keyPrefix(requireNonNullElse(prefix, ""));
        query = collection == null ? query : query.collection(collection);
        query = key == null ? query : query.key(key);
        return actor == null ? query : query.actor(actor);
    }

    private static Reply get(String collection, String key, Supplier<Snapshot> state) {
        Limits.checkText("the key", key);
        return out -> out.found(state.get().collection(collection, byte[].class).require(key));
    }

    private static Reply list(String collection, RecordQuery query, Supplier<Snapshot> state) {
        return out -> {
            Snapshot snapshot = state.get();
            out.items(snapshot.seq(), snapshot.collection(collection, byte[].class).stream(query));
        };
    }

    private Store writable() {
        if (readOnly) {
            throw new InvalidInputException("the store is served read-only");
        }
        return store;
    }

    private Supplier<Snapshot> snapshot(Fields fields) {
        String at = fields.text("at");
        if (at == null) {
            return inTurn();
        }
        Point point = Point.parse(at);
        return () -> store.at(point.seqIn(store.timeline()));
    }

    /**
     * Returns a supplier to call when the reply is due. It gives the state that includes the earlier requests of this
     * stream, and none of the later ones.
     */
    private Supplier<Snapshot> inTurn() {
        Snapshot edited = store.pendingEdit().orElse(null);
        long arrivalSeq = store.timeline().head();
        return () -> edited != null && edited.seq() >= repliedSeq ? edited : store.at(Math.max(arrivalSeq, repliedSeq));
    }

    private static RecordQuery query(Fields fields) {
        Json where = requireNonNullElse(fields.optional("where", Json::isObject, "an object"), Json.object());
        RecordQuery query = RecordQuery.all().keyPrefix(requireNonNullElse(fields.text("prefix"), ""));
        for (Map.Entry<String, Json> condition : where.members().entrySet()) {
            if (condition.getValue().isContainer()) {
                throw new InvalidInputException("\"where\" matches scalars, but " + JsonText.quoted(condition.getKey())
                        + " is given " + condition.getValue().kind());
            }
            query = query.where(condition.getKey(), condition.getValue().text());
        }
        return query;
    }

    private static FoldlogException numbered(long lineNumber, FoldlogException problem) {
        // A request is one line, so the parser's own line number would always be 1.
        return problem instanceof InvalidInputException
                ? new InvalidInputException(
                        "line " + lineNumber + ": " + problem.getMessage().replace(" at line 1, ", " at "), problem)
                : problem;
    }
}
