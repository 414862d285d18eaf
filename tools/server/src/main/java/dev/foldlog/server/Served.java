package dev.foldlog.server;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.HistoryQuery;
import dev.foldlog.Snapshot;
import dev.foldlog.Store;
import dev.foldlog.protocol.Conversation;
import dev.foldlog.protocol.Point;
import io.javalin.http.Context;
import java.util.function.Consumer;

/**
 * What a server serves.
 *
 * @param collection the one that requests mean unless they name another
 * @param warnings hears of each failure that is the server's own
 */
public record Served(Store store, boolean readOnly, String collection, Consumer<String> warnings) {
    String collectionOf(Context request) {
        return requireNonNullElse(Query.of(request).text("collection"), collection);
    }

    /** Returns the seq at the point that a parameter gives, or the head. */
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
