package dev.foldlog.server;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.json.Json;
import dev.foldlog.internal.log.LogCursor;
import dev.foldlog.internal.store.StoreReader;
import dev.foldlog.internal.transaction.Tip;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** When the log grew. It reads each frame once, and thins what it keeps so that its memory is bounded. */
final class Activity {
    private static final int BUCKETS = 120;
    private static final int MOST_POINTS = 100_000;

    private final StoreReader reader;

    /** The last seq at each time. */
    private final NavigableMap<Long, Long> seqAt = new TreeMap<>();

    private @Nullable LogCursor cursor;
    private long cuts;
    private long baseSeq;
    private long startMillis;
    private Tip tip = Tip.EMPTY;

    Activity(StoreReader reader) {
        this.reader = reader;
    }

    synchronized Json describe() {
        catchUp();
        long width = (tip.timeMillis() - startMillis) / BUCKETS + 1;
        Json buckets = Json.array();
        long before = baseSeq;
        for (long time = startMillis; time < startMillis + BUCKETS * width; time += width) {
            Map.Entry<Long, Long> last = seqAt.lowerEntry(time + width);
            long seq = last == null ? before : last.getValue();
            buckets.elements()
                    .add(Json.object().with("time", time).with("seq", seq).with("count", seq - before));
            before = seq;
        }
        return Json.object()
                .with("start", startMillis)
                .with("end", tip.timeMillis())
                .with("anchor", tip.anchor())
                .with("buckets", buckets);
    }

    private void catchUp() {
        long head = reader.head();
        if (cursor == null || cuts != reader.log().cuts()) {
            close();
            cuts = reader.log().cuts();
            baseSeq = reader.log().baseSeq();
            startMillis = reader.history().timeOf(Math.min(head, baseSeq + 1));
            seqAt.clear();
            cursor = reader.log().cursorAfter(baseSeq);
        }
        while (cursor.seq() < head) {
            tip = cursor.next().tip();
            seqAt.put(tip.timeMillis(), tip.seq());
            if (seqAt.size() > MOST_POINTS) {
                long grain = 4 * (tip.timeMillis() - startMillis) / MOST_POINTS + 1;
                seqAt.keySet()
                        .removeIf(time -> time < tip.timeMillis()
                                && requireNonNull(seqAt.higherKey(time)) / grain == time / grain);
            }
        }
    }

    synchronized void close() {
        if (cursor != null) {
            cursor.close();
        }
    }
}
