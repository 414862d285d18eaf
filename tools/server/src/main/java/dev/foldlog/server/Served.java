package dev.foldlog.server;

import dev.foldlog.HistoryQuery;
import dev.foldlog.Snapshot;
import dev.foldlog.Store;
import dev.foldlog.protocol.Conversation;
import dev.foldlog.protocol.Point;
import io.javalin.http.Context;
import java.util.function.Consumer;

/**
 * The store that a server serves, and how.
 *
 * @param collection the collection for requests that name none
 * @param warnings is told of each request that fails with status 500
 */
public record Served(Store store, boolean readOnly, String collection, Consumer<String> warnings) {
    String collectionOf(Context request) {
        return Query.of(request).text("collection", collection);
    }

    /** Returns the seq at the point that a parameter gives, or the head if the parameter is absent. */
    long seqOf(Context request, String parameter) {
        String text = Query.of(request).text(parameter);
        return text == null ? store.timeline().head() : Point.parse(text).seqIn(store.timeline());
    }

    Snapshot snapshotOf(Context request, String parameter) {
        return Query.of(request).text(parameter) == null ? store.snapshot() : store.at(seqOf(request, parameter));
    }

    static HistoryQuery changesOf(Context request) {
        Query query = Query.of(request);
        return Conversation.changes(
                query.text("collection"), query.text("key"), query.text("prefix"), query.text("actor"));
    }
}
