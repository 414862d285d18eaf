package dev.foldlog.server;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.document.Document;
import dev.foldlog.internal.document.Filter;
import dev.foldlog.internal.entry.Entry;
import dev.foldlog.internal.json.Json;
import dev.foldlog.internal.json.JsonValidator;
import dev.foldlog.internal.operation.Delete;
import dev.foldlog.internal.operation.Merge;
import dev.foldlog.internal.operation.Operation;
import dev.foldlog.internal.operation.Patch;
import dev.foldlog.internal.operation.Put;
import dev.foldlog.internal.operation.Request;
import dev.foldlog.internal.operation.Result;
import dev.foldlog.internal.operation.Target;
import dev.foldlog.internal.protocol.ReplyWriter;
import dev.foldlog.internal.state.View;
import dev.foldlog.internal.store.OpenStore;
import dev.foldlog.internal.transaction.Origin;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongPredicate;

/** Records as resources. A record's ETag is its version. */
final class RecordRoutes {
    private final Served served;

    RecordRoutes(Served served) {
        this.served = served;
    }

    void list(Context request) throws IOException {
        View view = served.viewOf(request, "at");
        Filter filter = new Filter(
                requireNonNullElse(request.queryParam("prefix"), ""),
                request.queryParams("where").stream().map(Filter::condition).toList());
        Iterator<Entry> records = filter.apply(new Document(view).list(served.collectionOf(request)));
        ReplyWriter reply =
                new ReplyWriter(request.contentType("application/json").res().getOutputStream());
        reply.items(view.seq(), records);
        reply.drain();
    }

    void get(Context request) {
        Target target = new Target(served.collectionOf(request), key(request));
        Entry entry = new Document(served.viewOf(request, "at")).get(target.collection(), target.key());
        if (entry == null) {
            throw target.notFound();
        }
        // Javalin answers 304 where If-None-Match names this.
        request.header("ETag", tag(entry.version()))
                .contentType("application/json")
                .result(entry.value());
    }

    void put(Context request, byte[] body) {
        write(request, target -> new Put(target, JsonValidator.record("the body", body)));
    }

    void patch(Context request, byte[] body) {
        byte[] patch = JsonValidator.record("the body", body);
        boolean steps = requireNonNullElse(request.contentType(), "").contains("json-patch");
        if (!steps
                && patch[0] == '['
                && !requireNonNullElse(request.contentType(), "").contains("merge-patch")) {
            throw new InvalidInputException(
                    "an array could be either kind of patch; send it as application/json-patch+json or application/merge-patch+json");
        }
        write(request, target -> steps ? new Patch(target, patch) : new Merge(target, patch));
    }

    void delete(Context request) {
        write(request, target -> new Delete(target, false));
    }

    private void write(Context request, Function<Target, Operation> change) {
        OpenStore store = served.store();
        if (store == null) {
            throw new Refusal(403, "invalid", "the store is served read-only");
        }
        boolean force = request.queryParamAsClass("force", Boolean.class).getOrDefault(false);
        Target target = new Target(served.collectionOf(request), key(request), Target.ANY, force);
        String match = request.header("If-Match");
        String noneMatch = request.header("If-None-Match");
        Operation precondition = (document, nowMillis) -> {
            long version = document.version(target.collection(), target.key());
            LongPredicate isAt = named -> document.isAt(target.collection(), target.key(), named);
            if ((match != null && !(version > 0 && names(match, isAt)))
                    || (noneMatch != null && version > 0 && names(noneMatch, isAt))) {
                throw new Refusal(
                        412,
                        "conflict",
                        Document.describe(target.collection(), target.key())
                                + (version == 0 ? " does not exist" : " is at version " + version));
            }
            return Result.DONE;
        };
        List<Operation> operations = match == null && noneMatch == null
                ? List.of(change.apply(target))
                : List.of(precondition, change.apply(target));
        Origin origin =
                served.reader().settings().origin().with(request.queryParam("actor"), request.queryParam("note"));
        long seq = store.write(new Request(operations, origin, request.header("Idempotency-Key")))
                .seq();
        if (!request.req().getMethod().equals("DELETE")) {
            request.header("ETag", tag(seq));
        }
        Server.reply(request, Json.object().with("ok", true).with("seq", seq));
    }

    private static boolean names(String tags, LongPredicate isAt) {
        return Arrays.stream(tags.split(",", -1))
                .map(String::strip)
                .anyMatch(tag -> tag.equals("*")
                        || (tag.matches("\"\\d{1,18}\"") && isAt.test(Long.parseLong(tag.replace("\"", "")))));
    }

    private static String tag(long version) {
        return "\"" + version + "\"";
    }

    private static String key(Context request) {
        return request.pathParam("key");
    }
}
