package dev.foldlog.server;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.log.LogCursor;
import dev.foldlog.internal.log.frame.FrameBuilder;
import dev.foldlog.internal.log.transaction.Tip;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** When the log grew. It reads each frame once, and thins what it keeps so that its memory is bounded. */
final class Activity {
    private static final int BUCKETS = 120;
    private static final int MOST_POINTS = 100_000;

    private final StoreReader reader;

    /** The last seq at each time. Seqs rise with the times, whatever a wrong clock has put in the log. */
    private final NavigableMap<Long, Long> seqAt = new TreeMap<>();

    private @Nullable LogCursor cursor;
    private long cuts;
    private long baseSeq;
    private long startMillis;
    private long endMillis;
    private Tip tip = Tip.EMPTY;

    Activity(StoreReader reader) {
        this.reader = reader;
    }

    synchronized Json describe() {
        catchUp();
        long width = (endMillis - startMillis) / BUCKETS + 1;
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
                .with("end", endMillis)
                .with("anchor", tip.anchor())
                .with("buckets", buckets);
    }

    private void catchUp() {
        long head = reader.head();
        long nowMillis = reader.settings().log().clock().millis();
        if (cursor == null || cuts != reader.log().cuts()) {
            close();
            cuts = reader.log().cuts();
            baseSeq = reader.log().baseSeq();

            seqAt.clear();
            cursor = reader.log().cursorAfter(baseSeq);
        }
        while (cursor.seq() < head) {
            tip = cursor.next().tip();
            note(nowMillis);
            if (seqAt.size() > MOST_POINTS) {
                long grain = 4 * (endMillis - startMillis) / MOST_POINTS + 1;
                seqAt.keySet()
                        .removeIf(time ->
                                time < endMillis && requireNonNull(seqAt.higherKey(time)) / grain == time / grain);
            }
        }
    }

    /** Counts a misdated frame along with a neighbour, so that it neither stretches the chart nor flattens the rest. */
    private void note(long nowMillis) {
        long timeMillis = tip.timeMillis();
        if (timeMillis > nowMillis + FrameBuilder.SKEW_MILLIS) {
            timeMillis = seqAt.isEmpty() ? nowMillis : endMillis;
        } else if (!seqAt.isEmpty() && timeMillis < endMillis) {
            Long secondLast = seqAt.lowerKey(endMillis);
            if (secondLast == null || secondLast <= timeMillis) {
                seqAt.remove(endMillis); // It alone is later, so it was dated ahead.
            } else {
                timeMillis = endMillis;
            }
        }
        seqAt.put(timeMillis, tip.seq());
        startMillis = seqAt.firstKey();
        endMillis = timeMillis;
    }

    synchronized void close() {
        if (cursor != null) {
            cursor.close();
        }
    }
}
