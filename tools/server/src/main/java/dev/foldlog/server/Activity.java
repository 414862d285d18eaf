package dev.foldlog.server;

import static java.util.Objects.requireNonNull;

import dev.foldlog.Timeline;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Computes the history page's chart of transactions over time. It reads each date from the log once, and merges
 * neighbouring points when it has too many, so that its memory is bounded.
 */
final class Activity {
    private static final int BUCKETS = 120;
    private static final int MOST_POINTS = 100_000;

    /** A date further ahead of this machine's clock than this is taken to be wrong. */
    private static final long SKEW_MILLIS = 2000;

    /** The chart, with its times in milliseconds since 1970, and the anchor of the head. */
    record ActivityChart(long start, long end, String anchor, List<Bucket> buckets) {}

    /** One bar: when it starts, its last seq, and how many transactions it has. */
    record Bucket(long time, long seq, long count) {}

    private final Timeline timeline;

    /** The last seq at each time. Seqs rise with the times, whatever a wrong clock has put in the log. */
    private final NavigableMap<Long, Long> seqAt = new TreeMap<>();

    private long readSeq = -1;
    private long rewrites;
    private long baseSeq;
    private long startMillis;
    private long endMillis;

    Activity(Timeline timeline) {
        this.timeline = timeline;
    }

    synchronized ActivityChart describe() {
        catchUp();
        long width = (endMillis - startMillis) / BUCKETS + 1;
        List<Bucket> buckets = new ArrayList<>();
        long before = baseSeq;
        for (long time = startMillis; time < startMillis + BUCKETS * width; time += width) {
            Map.Entry<Long, Long> last = seqAt.lowerEntry(time + width);
            long seq = last == null ? before : last.getValue();
            buckets.add(new Bucket(time, seq, seq - before));
            before = seq;
        }
        return new ActivityChart(startMillis, endMillis, timeline.anchorAt(readSeq), buckets);
    }

    private void catchUp() {
        long head = timeline.head();
        long nowMillis = System.currentTimeMillis();
        if (readSeq < timeline.prunedSeq() || rewrites != timeline.rewrites()) {
            rewrites = timeline.rewrites();
            baseSeq = timeline.prunedSeq();
            readSeq = baseSeq;
            seqAt.clear();
        }
        timeline.visitDates(readSeq, head, (date, seq) -> {
            note(seq, date.toEpochMilli(), nowMillis);
            readSeq = seq;
            if (seqAt.size() > MOST_POINTS) {
                long grain = 4 * (endMillis - startMillis) / MOST_POINTS + 1;
                seqAt.keySet()
                        .removeIf(time ->
                                time < endMillis && requireNonNull(seqAt.higherKey(time)) / grain == time / grain);
            }
        });
    }

    /**
     * Records that the log reached a seq at a date. A date that is in the future or out of order is merged with a
     * neighbouring one. Otherwise one wrong date could stretch the time axis, or pile all later transactions into one
     * bar.
     */
    private void note(long seq, long dateMillis, long nowMillis) {
        long timeMillis = dateMillis;
        if (timeMillis > nowMillis + SKEW_MILLIS) {
            timeMillis = seqAt.isEmpty() ? nowMillis : endMillis;
        } else if (!seqAt.isEmpty() && timeMillis < endMillis) {
            Long secondLast = seqAt.lowerKey(endMillis);
            if (secondLast == null || secondLast <= timeMillis) {
                // Only the previous point is later than this one, so that point's date was wrong.
                seqAt.remove(endMillis);
            } else {
                timeMillis = endMillis;
            }
        }
        seqAt.put(timeMillis, seq);
        startMillis = seqAt.firstKey();
        endMillis = timeMillis;
    }
}
