package dev.foldlog.server;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.Change;
import dev.foldlog.internal.api.store.ChangeFilter;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.projector.diff.Diff;
import dev.foldlog.internal.projector.document.Filter;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.history.History;
import dev.foldlog.internal.projector.order.Order;
import dev.foldlog.internal.projector.state.View;
import io.javalin.http.Context;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the history page shows. Every answer is bounded, however large the store. */
final class PageRoutes {
    private static final int PAGE_SIZE = 50;
    private static final int MOST_STEPS = 200;
    private static final int LONGEST_TEXT = 400;

    private final Served served;
    private final StoreReader reader;

    /** The past that was shown last, since turning its pages must not replay it again. */
    private @Nullable View shown;

    private long shownCuts;

    PageRoutes(Served served) {
        this.served = served;
        this.reader = served.reader();
    }

    Json state(Context request) {
        View view = Query.of(request).text("at") == null ? reader.current() : past(served.seqOf(request, "at"));
        List<String> collections = view.pointers().stream()
                .filter(pointer -> !pointer.isEmpty() || !view.layout().isTdl())
                .limit(1000)
                .map(Pointer::collectionName)
                .toList();
        String asked = requireNonNullElse(
                Query.of(request).text("collection"),
                collections.stream().filter(name -> !name.isEmpty()).findFirst().orElse(""));
        String collection = collections.contains(asked) || collections.isEmpty() ? asked : collections.get(0);
        String pointer = Pointer.ofCollection(collection).text();
        Iterator<Entry> records = new Filter(
                        requireNonNullElse(Query.of(request).text("prefix"), ""), List.of())
                .apply(Order.records(view, pointer).iterator());
        for (long skip = Query.of(request).count("offset"); skip > 0 && records.hasNext(); skip--) {
            records.next();
        }
        Json items = Json.array();
        while (records.hasNext() && items.elements().size() < PAGE_SIZE) {
            Entry entry = records.next();
            byte[] value = Spelling.compactOf(entry.value());
            items.elements()
                    .add(Json.object()
                            .with("key", entry.key())
                            .with("version", entry.version())
                            .with("text", value == null ? "(a collection)" : shortened(Json.of(value))));
        }
        return Json.object()
                .with("seq", view.seq())
                .with("time", reader.history().timeOf(view.seq()))
                .with("collections", Json.array(collections, Json::string))
                .with("collection", collection)
                .with("items", items)
                .with("more", records.hasNext());
    }

    /** Returns the newest changes first. For one record, each has the fields that it changed. */
    Json changes(Context request) {
        ChangeFilter filter = Served.filterOf(request);
        List<Change> changes = newest(filter, served.seqOf(request, "to"), PAGE_SIZE + 1);
        Json described = Json.array();
        for (int i = 0; i < Math.min(PAGE_SIZE, changes.size()); i++) {
            Change change = changes.get(i);
            Json steps = Json.array();
            if (filter.key() != null) {
                Diff.between(
                        i + 1 < changes.size() ? value(changes.get(i + 1)) : null,
                        value(change),
                        step -> add(steps, step));
            }
            described
                    .elements()
                    .add(Json.object()
                            .with("seq", change.seq())
                            .with("time", change.time().toEpochMilli())
                            .with("actor", change.actor())
                            .with("note", change.note())
                            .with("op", change.op())
                            .with("collection", change.collection())
                            .with("key", change.key())
                            .with("steps", steps));
        }
        return described;
    }

    Json diff(Context request) {
        Json steps = Json.array();
        long[] count = {0};
        Diff.between(served.viewOf(request, "from"), served.viewOf(request, "to"), step -> {
            count[0]++;
            add(steps, step);
        });
        return Json.object().with("count", count[0]).with("steps", steps);
    }

    /** The log reads only forwards, so this goes back in windows that grow. */
    private List<Change> newest(ChangeFilter filter, long lastSeq, int most) {
        List<Change> found = new ArrayList<>();
        long firstSeq = reader.history().firstSeq();
        for (long end = lastSeq, width = 1024; end >= firstSeq && found.size() < most; end -= width, width *= 16) {
            Deque<Change> window = new ArrayDeque<>();
            try (History.Reader log =
                    reader.history().after(Math.max(firstSeq - 1, end - width)).onlyFor(filter.key())) {
                log.readTo(
                        end,
                        transaction -> filter.select(transaction, change -> {
                            window.addFirst(change);
                            if (window.size() > most) {
                                window.removeLast();
                            }
                        }));
            }
            found.addAll(window);
        }
        return found;
    }

    private synchronized View past(long seq) {
        if (shown == null || shown.seq() != seq || shownCuts != reader.log().cuts()) {
            shownCuts = reader.log().cuts();
            shown = reader.at(seq);
        }
        return shown;
    }

    private static void add(Json steps, Diff.Step step) {
        if (steps.elements().size() < MOST_STEPS) {
            Json json = Json.object().with("place", step.place());
            Optional.ofNullable(step.before()).ifPresent(value -> json.with("before", shortened(value)));
            Optional.ofNullable(step.after()).ifPresent(value -> json.with("after", shortened(value)));
            steps.elements().add(json);
        }
    }

    private static @Nullable Json value(Change change) {
        return change.value().map(Json::literal).orElse(null);
    }

    private static String shortened(Json value) {
        String text = value.toString();
        return text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "…" : text;
    }
}
