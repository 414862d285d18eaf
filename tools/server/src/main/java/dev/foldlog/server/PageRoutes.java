package dev.foldlog.server;

import dev.foldlog.Change;
import dev.foldlog.Difference;
import dev.foldlog.Snapshot;
import dev.foldlog.Timeline;
import io.javalin.http.Context;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The routes that supply the history page with its data. Every answer is bounded, however large the store. */
final class PageRoutes {
    private static final int PAGE_SIZE = 50;
    private static final int MOST_COLLECTIONS = 1000;
    private static final int MOST_DIFFERENCES = 200;
    private static final int LONGEST_TEXT = 400;

    /** One page of a collection, at one point in the history. */
    record RecordsPage(
            long seq, long time, List<String> collections, String collection, List<ShownRecord> items, boolean more) {}

    record ShownRecord(String key, long version, String text) {}

    record ShownChange(
            long seq,
            long time,
            String actor,
            String note,
            String op,
            String collection,
            String key,
            List<ShownDifference> steps) {}

    record ShownDifference(
            String place, @Nullable String before, @Nullable String after) {}

    /** The first differences between two points, and the number of all of them. */
    record DifferencesPage(long count, List<ShownDifference> steps) {}

    private final Served served;
    private final Timeline timeline;

    /**
     * The snapshot of the past that was shown last. It is kept so that paging through it does not replay the log each
     * time.
     */
    private @Nullable Snapshot shown;

    private long shownRewrites;

    PageRoutes(Served served) {
        this.served = served;
        this.timeline = served.store().timeline();
    }

    RecordsPage state(Context request) {
        Query query = Query.of(request);
        Snapshot snapshot = query.text("at") == null ? served.store().snapshot() : past(served.seqOf(request, "at"));
        List<String> collections =
                snapshot.collectionNames().stream().limit(MOST_COLLECTIONS).toList();
        String first =
                collections.stream().filter(name -> !name.isEmpty()).findFirst().orElse("");
        String asked = query.text("collection", first);
        String collection = collections.contains(asked) || collections.isEmpty() ? asked : collections.get(0);
        List<ShownRecord> records = snapshot.outline(collection, query.text("prefix", ""))
                .skip(query.count("offset"))
                .limit(PAGE_SIZE + 1)
                .map(record -> new ShownRecord(
                        record.key(),
                        record.version(),
                        record.value().map(PageRoutes::shortened).orElse("(a collection)")))
                .toList();
        long time = timeline.dateOf(Math.min(snapshot.seq(), timeline.head())).toEpochMilli();
        List<ShownRecord> page = records.stream().limit(PAGE_SIZE).toList();
        return new RecordsPage(snapshot.seq(), time, collections, collection, page, records.size() > PAGE_SIZE);
    }

    /** Returns the newest changes first. If they are those of one record, each has the fields that it changed. */
    List<ShownChange> changes(Context request) {
        List<Change> changes =
                timeline.newest(Served.changesOf(request).to(served.seqOf(request, "to")), PAGE_SIZE + 1);
        boolean ofOneRecord = Query.of(request).text("key") != null;
        List<ShownChange> page = new ArrayList<>();
        for (int i = 0; i < Math.min(PAGE_SIZE, changes.size()); i++) {
            Change change = changes.get(i);
            String before = i + 1 < changes.size() ? changes.get(i + 1).value().orElse(null) : null;
            List<Difference> fields =
                    ofOneRecord ? Difference.between(before, change.value().orElse(null)) : List.of();
            List<ShownDifference> steps = fields.stream()
                    .limit(MOST_DIFFERENCES)
                    .map(field -> shown(field.path(), field))
                    .toList();
            long time = change.time().toEpochMilli();
            page.add(new ShownChange(
                    change.seq(),
                    time,
                    change.actor(),
                    change.note(),
                    change.op(),
                    change.collection(),
                    change.key(),
                    steps));
        }
        return page;
    }

    DifferencesPage diff(Context request) {
        List<ShownDifference> first = new ArrayList<>();
        long[] count = {0};
        served.snapshotOf(request, "from").diffTo(served.snapshotOf(request, "to"), (place, difference) -> {
            if (count[0]++ < MOST_DIFFERENCES) {
                first.add(shown(place, difference));
            }
        });
        return new DifferencesPage(count[0], first);
    }

    private synchronized Snapshot past(long seq) {
        if (shown == null || shown.seq() != seq || shownRewrites != timeline.rewrites()) {
            shownRewrites = timeline.rewrites();
            shown = served.store().at(seq);
        }
        return shown;
    }

    private static ShownDifference shown(String place, Difference difference) {
        return new ShownDifference(
                place,
                difference.before().map(PageRoutes::shortened).orElse(null),
                difference.after().map(PageRoutes::shortened).orElse(null));
    }

    private static String shortened(String json) {
        // The offset keeps the two halves of a surrogate pair together.
        return json.length() > LONGEST_TEXT
                ? json.substring(0, json.offsetByCodePoints(LONGEST_TEXT + 1, -1)) + "…"
                : json;
    }
}
