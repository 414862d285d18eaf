package dev.foldlog.server;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.internal.api.store.ChangeFilter;
import dev.foldlog.internal.api.store.OpenStore;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.history.Point;
import dev.foldlog.internal.projector.state.View;
import io.javalin.http.Context;
import java.time.Clock;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * What a server serves.
 *
 * @param store null if it is read-only
 * @param collection the one that requests mean unless they name another
 */
public record Served(StoreReader reader, @Nullable OpenStore store, Pointer collection) {
    Pointer collectionOf(Context request) {
        String name = Query.of(request).text("collection");
        return name == null ? collection : Pointer.ofCollection(name);
    }

    /** Returns the seq at the point that a parameter gives, or the head. */
    long seqOf(Context request, String parameter) {
        String text = Query.of(request).text(parameter);
        return text == null
                ? reader.head()
                : reader.seqAt(Point.parse(text, Clock.systemUTC(), ZoneId.systemDefault()));
    }

    View viewOf(Context request, String parameter) {
        return Query.of(request).text(parameter) == null ? reader.current() : reader.past(seqOf(request, parameter));
    }

    static ChangeFilter filterOf(Context request) {
        String collection = Query.of(request).text("collection");
        return new ChangeFilter(
                collection == null ? null : Pointer.ofCollection(collection).text(),
                Query.of(request).text("key"),
                requireNonNullElse(Query.of(request).text("prefix"), ""),
                Query.of(request).text("actor"),
                false);
    }
}
