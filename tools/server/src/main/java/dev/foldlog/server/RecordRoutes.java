package dev.foldlog.server;

import dev.foldlog.Answer;
import dev.foldlog.Applied;
import dev.foldlog.Precondition;
import dev.foldlog.RecordQuery;
import dev.foldlog.RecordView;
import dev.foldlog.Snapshot;
import dev.foldlog.Step;
import dev.foldlog.Steps;
import dev.foldlog.Versioned;
import dev.foldlog.WriteOptions;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.JsonValidator;
import dev.foldlog.protocol.Conversation;
import dev.foldlog.protocol.ReplyWriter;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * The routes under {@code /v1/records}, which serve each record as an HTTP resource. A record's ETag is its version.
 */
record RecordRoutes(Served served) {
    private static final String PATH = "/v1/records/";
    private static final String MERGE_PATCH = "application/merge-patch+json";
    private static final String JSON_PATCH = "application/json-patch+json";

    /**
     * Content types that do not say which kind of patch the body is. The form type is what curl sends unless it is told
     * another.
     */
    private static final Set<String> PLAIN_TYPES = Set.of("", "application/json", "application/x-www-form-urlencoded");

    void list(Context request) throws IOException {
        Snapshot snapshot = served.snapshotOf(request, "at");
        Query asked = Query.of(request);
        RecordQuery query =
                RecordQuery.all().keyPrefix(asked.text("prefix", "")).where(asked.all("where"));
        Stream<Versioned<byte[]>> records =
                snapshot.collection(served.collectionOf(request), byte[].class).stream(query);
        ReplyWriter reply =
                new ReplyWriter(request.contentType("application/json").res().getOutputStream());
        reply.items(snapshot.seq(), records);
        reply.drain();
    }

    void get(Context request) {
        String key = key(request);
        RecordView<byte[]> records =
                served.snapshotOf(request, "at").collection(served.collectionOf(request), byte[].class);
        Versioned<byte[]> entry = records.require(key);
        request.header("ETag", tag(entry.version())).contentType("application/json");
        if (!Conditions.of(request).answerRead(request, named -> records.isAt(key, named))) {
            request.result(entry.value());
        }
    }

    void put(Context request, byte[] body) throws IOException {
        String type = Headers.mediaType(request);
        if (type.equals(MERGE_PATCH) || type.equals(JSON_PATCH)) {
            request.header("Accept", "application/json");
            throw new Refusal(415, "invalid", "PUT would replace the record with the patch itself; send it with PATCH");
        }
        set(request, (steps, key) -> steps.put(key, JsonValidator.compact("the body", body, Limits.NESTING)));
    }

    void patch(Context request, byte[] body) throws IOException {
        String type = Headers.mediaType(request);
        boolean plain = PLAIN_TYPES.contains(type);
        if (!plain && !type.equals(MERGE_PATCH) && !type.equals(JSON_PATCH)) {
            throw unsupportedPatch(request, JsonText.quoted(type) + " is no kind of patch that is served");
        }
        byte[] patch = JsonValidator.record("the body", body);
        if (plain && patch[0] == '[') {
            throw unsupportedPatch(request, "an array could be either kind of patch");
        }
        set(request, (steps, key) -> type.equals(JSON_PATCH) ? steps.patch(key, patch) : steps.merge(key, patch));
    }

    private static Refusal unsupportedPatch(Context request, String reason) {
        request.header("Accept-Patch", MERGE_PATCH + ", " + JSON_PATCH);
        return new Refusal(415, "invalid", reason + "; send it as " + JSON_PATCH + " or " + MERGE_PATCH);
    }

    void delete(Context request) throws IOException {
        Conditions conditions = Conditions.ofWrite(request);
        // Without conditions, a delete is quicker, since the writer does not have to read the record.
        BiFunction<Steps, String, Step> delete = conditions.isEmpty()
                ? Steps::delete
                : (steps, key) -> steps.provided(conditions.forWrite()).delete(key);
        acknowledge(request, write(request, delete));
    }

    private void set(Context request, BiFunction<Steps, String, Step> change) throws IOException {
        Precondition precondition = Conditions.ofWrite(request).forWrite();
        Applied applied = write(request, (steps, key) -> change.apply(steps.provided(precondition), key));
        // The repeat of a request has no version if its reply was erased, or was remembered by a store of format 1.
        Answer.Changed written =
                applied.last(Answer.class) instanceof Answer.Changed known ? known : new Answer.Changed(true, 0);
        long version = written.version() > 0 ? written.version() : applied.seq();
        acknowledge(request.status(written.existed() ? 200 : 201).header("ETag", tag(version)), applied);
    }

    private Applied write(Context request, BiFunction<Steps, String, Step> change) {
        if (served.readOnly()) {
            throw new Refusal(403, "invalid", "the store is served read-only");
        }
        Query query = Query.of(request);
        Steps steps = Steps.on(served.collectionOf(request));
        Step step = change.apply(query.flag("force") ? steps.force() : steps, key(request));
        WriteOptions options = Conversation.options(query.text("actor"), query.text("note"));
        String id = Headers.text(request, "Idempotency-Key");
        return served.store().apply(id == null ? options : options.requestId(id), List.of(step));
    }

    /**
     * Writes the response directly to the servlet's stream. Javalin would answer even a write with 304 if its new ETag
     * is the one in If-None-Match.
     */
    private static void acknowledge(Context request, Applied applied) throws IOException {
        request.contentType("application/json")
                .res()
                .getOutputStream()
                .write(Json.object().with("ok", true).with("seq", applied.seq()).toBytes());
    }

    private static String tag(long version) {
        return "\"" + version + "\"";
    }

    private static String key(Context request) {
        return Query.decode(request.path().substring(PATH.length()), "the path");
    }
}
