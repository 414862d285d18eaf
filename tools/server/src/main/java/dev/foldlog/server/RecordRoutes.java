package dev.foldlog.server;

import dev.foldlog.internal.writer.operation.Result;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.internal.api.protocol.ReplyWriter;
import dev.foldlog.internal.api.store.OpenStore;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.JsonValidator;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.document.Filter;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.operation.Delete;
import dev.foldlog.internal.writer.operation.Merge;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Patch;
import dev.foldlog.internal.writer.operation.Put;
import dev.foldlog.internal.writer.operation.Target;
import dev.foldlog.internal.writer.request.Outcome;
import dev.foldlog.internal.writer.request.Request;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Records as resources. A record's ETag is its version. */
final class RecordRoutes {
    private static final String PATH = "/v1/records/";
    private static final String MERGE_PATCH = "application/merge-patch+json";
    private static final String JSON_PATCH = "application/json-patch+json";

    /** These name no kind of patch. The form type is what curl sends unless it is told another. */
    private static final Set<String> PLAIN_TYPES = Set.of("", "application/json", "application/x-www-form-urlencoded");

    private final Served served;

    RecordRoutes(Served served) {
        this.served = served;
    }

    void list(Context request) throws IOException {
        View view = served.viewOf(request, "at");
        Filter filter = new Filter(
                requireNonNullElse(Query.of(request).text("prefix"), ""),
                Query.of(request).all("where").stream().map(Filter::condition).toList());
        Iterator<Entry> records = filter.apply(new Document(view).list(served.collectionOf(request)));
        ReplyWriter reply =
                new ReplyWriter(request.contentType("application/json").res().getOutputStream());
        reply.items(view.seq(), records);
        reply.drain();
    }

    void get(Context request) {
        Target target = new Target(served.collectionOf(request), key(request));
        Document document = new Document(served.viewOf(request, "at"));
        Entry entry = document.get(target.collection(), target.key());
        if (entry == null) {
            throw target.notFound();
        }
        request.header("ETag", tag(entry.version())).contentType("application/json");
        if (!Conditions.of(request)
                .answerRead(request, named -> document.isAt(target.collection(), target.key(), named))) {
            request.result(entry.value());
        }
    }

    void put(Context request, byte[] body) throws IOException {
        String type = Headers.mediaType(request);
        if (type.equals(MERGE_PATCH) || type.equals(JSON_PATCH)) {
            request.header("Accept", "application/json");
            throw new Refusal(415, "invalid", "PUT would replace the record with the patch itself; send it with PATCH");
        }
        set(request, target -> new Put(target, JsonValidator.record("the body", body)));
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
        set(request, target -> type.equals(JSON_PATCH) ? new Patch(target, patch) : new Merge(target, patch));
    }

    private static Refusal unsupportedPatch(Context request, String reason) {
        request.header("Accept-Patch", MERGE_PATCH + ", " + JSON_PATCH);
        return new Refusal(415, "invalid", reason + "; send it as " + JSON_PATCH + " or " + MERGE_PATCH);
    }

    void delete(Context request) throws IOException {
        Conditions conditions = Conditions.ofWrite(request);
        // Without conditions, a delete needs no state.
        acknowledge(
                request,
                write(
                        request,
                        target -> conditions.isEmpty()
                                ? new Delete(target, false)
                                : new ResourceWrite(target, conditions, new Delete(target, false))));
    }

    private void set(Context request, Function<Target, Operation> change) throws IOException {
        Conditions conditions = Conditions.ofWrite(request);
        Outcome outcome = write(request, target -> new ResourceWrite(target, conditions, change.apply(target)));
        // A reply that a store of format 1 remembers for a request id has no version.
        long version = outcome.last().version() > 0 ? outcome.last().version() : outcome.seq();
        boolean created = outcome.last() instanceof Result.Written written && !written.existed();
        acknowledge(request.status(created ? 201 : 200).header("ETag", tag(version)), outcome);
    }

    private Outcome write(Context request, Function<Target, Operation> change) {
        OpenStore store = served.store();
        if (store == null) {
            throw new Refusal(403, "invalid", "the store is served read-only");
        }
        Query query = Query.of(request);
        Target target = new Target(served.collectionOf(request), key(request), Target.ANY, query.flag("force"));
        Origin origin = served.reader().settings().origin().with(query.text("actor"), query.text("note"));
        return store.write(
                new Request(List.of(change.apply(target)), origin, Headers.text(request, "Idempotency-Key")));
    }

    /** Goes round Javalin, which would answer even a write with 304 if its new ETag is the one in If-None-Match. */
    private static void acknowledge(Context request, Outcome outcome) throws IOException {
        request.contentType("application/json")
                .res()
                .getOutputStream()
                .write(Json.object().with("ok", true).with("seq", outcome.seq()).toBytes());
    }

    private static String tag(long version) {
        return "\"" + version + "\"";
    }

    private static String key(Context request) {
        return Query.decode(request.path().substring(PATH.length()), "the path");
    }
}
