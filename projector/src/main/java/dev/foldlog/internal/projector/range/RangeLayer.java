package dev.foldlog.internal.projector.range;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.log.LogCursor;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.segment.Bookmark;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.entry.Layer;
import dev.foldlog.internal.projector.entry.Lookahead;
import dev.foldlog.internal.projector.entry.Position;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * What a long range of the log did to the records, for making a checkpoint. It gives the same entries as folding each
 * event would, but a value that a later event of the range overwrites is never copied, and each key is looked up in the
 * older state only once. Values stay in the log, and a scan fetches them one window at a time. Not thread-safe.
 */
public final class RangeLayer implements Layer, AutoCloseable {
    /** The state just before the range. */
    public interface Below {
        /** Returns a record's position, or {@link Position#NONE} if there is no such record. */
        long positionOf(String collection, String key);
    }

    /** The layers that this process has open. The first gets a large share of the heap, and the others a small one. */
    private static final AtomicInteger OPEN = new AtomicInteger();

    /** Filling a window may take a pass over the whole range, so a range must not need many. */
    private static final int MOST_WINDOWS = 6;

    /** A collection's entries are those from {@code start} to {@code end}. */
    private record Span(int start, int end, long changedAt, long growth) {}

    private final LastWrites writes;
    private final LogRange range;
    private final long windowBytes;
    private final Map<String, Span> spans = new HashMap<>();

    /** The position of each entry. The entries are ordered by collection, and then by position. */
    private long[] positions = {};

    /** The row of each entry in {@code writes}, or {@code ~row} for a deletion. */
    private int[] rows = {};

    private long sizeBytes;

    /** The values of the entries from {@code windowStart} on, and the offset at which each of them ends. */
    private byte[] window = {};

    private int[] valueEnds = {};
    private int windowStart;

    private RangeLayer(RangeScan scan, Below below, long windowBytes) {
        this.writes = scan.writes;
        this.range = scan.range;
        this.windowBytes = windowBytes;
        resolve(scan.collections, below);
    }

    /**
     * Reads the frames after {@code start} that end at or before {@code lastSeq}. It stops early if their keys would
     * take too much of the heap, or their values too many windows.
     */
    public static RangeLayer read(LogReader log, Bookmark start, long lastSeq, Below below) {
        long tableBytes =
                Math.min(340 << 20, Runtime.getRuntime().maxMemory() / (OPEN.getAndIncrement() == 0 ? 6 : 24));
        long windowBytes = tableBytes * 3 / 4;
        // The sizes follow that of a segment, so that tests with small segments meet every boundary.
        long segmentBytes = log.options().segmentBytes();
        RangeScan scan = new RangeScan(new LogRange(log, start, segmentBytes / 64), below);
        RangeLayer layer = null;
        try (LogCursor cursor = log.cursorAfter(0)) {
            LogRange.moveTo(cursor, start);
            while (cursor.seq() < lastSeq
                    && scan.writes.heapBytes() < tableBytes
                    && scan.writes.valueBytes() < MOST_WINDOWS * windowBytes) {
                Frame frame = cursor.next();
                if (frame.lastSeq() <= lastSeq) {
                    scan.add(frame, requireNonNull(cursor.bookmark()));
                }
            }
            layer = new RangeLayer(scan, below, Math.min(windowBytes, 4 * segmentBytes));
            return layer;
        } finally {
            if (layer == null) {
                OPEN.decrementAndGet();
            }
        }
    }

    /** Returns where the range ends. */
    public Bookmark last() {
        return range.last();
    }

    /** Returns how many bytes of the log the range covers. */
    public long logBytes() {
        return range.sizeBytes();
    }

    /** Gives each key its entries. One that the range deleted and inserted again has two. */
    private void resolve(List<RangeScan.Touched> collections, Below below) {
        int[] all = writes.rows();
        positions = new long[all.length];
        rows = new int[all.length];
        int[] counts = new int[collections.size()];
        long[] growths = new long[collections.size()];
        int count = 0;
        for (int row : all) {
            int number = writes.collection(row);
            String key = writes.key(row);
            long old = below.positionOf(collections.get(number).name, key);
            int first = count;
            if (old != Position.NONE && writes.wasDeleted(row)) {
                set(count++, old, ~row);
            }
            if (writes.valueLength(row) > 0) {
                set(count++, old == Position.NONE || writes.wasDeleted(row) ? writes.newPosition(row) : old, row);
            }
            counts[number] += count - first;
            growths[number] += (writes.valueLength(row) > 0 ? 1 : 0) - (old == Position.NONE ? 0 : 1);
            sizeBytes += (count - first) * (32L + key.length()) + writes.valueLength(row);
        }
        positions = Arrays.copyOf(positions, count);
        rows = Arrays.copyOf(rows, count);
        PairSort.sort(positions, rows);
        group(collections, counts, growths);
    }

    private void set(int index, long position, int row) {
        if (index == rows.length) {
            positions = Arrays.copyOf(positions, index + index / 2 + 1);
            rows = Arrays.copyOf(rows, positions.length);
        }
        positions[index] = position;
        rows[index] = row;
    }

    /** Puts the collections in the order of their names, in which a checkpoint's writer scans them. */
    private void group(List<RangeScan.Touched> collections, int[] counts, long[] growths) {
        List<RangeScan.Touched> byName = new ArrayList<>(collections);
        byName.sort(Comparator.comparing(collection -> collection.name));
        int[] next = new int[counts.length];
        int start = 0;
        for (RangeScan.Touched collection : byName) {
            next[collection.number] = start;
            int end = start + counts[collection.number];
            spans.put(collection.name, new Span(start, end, collection.changedAt, growths[collection.number]));
            start = end;
        }
        if (collections.size() > 1) {
            long[] mixedPositions = positions.clone();
            int[] mixedRows = rows.clone();
            for (int i = 0; i < mixedRows.length; i++) {
                set(next[writes.collection(Math.max(mixedRows[i], ~mixedRows[i]))]++, mixedPositions[i], mixedRows[i]);
            }
        }
    }

    /**
     * {@inheritDoc}
     *
     * @throws NotFoundException from the iterator, if a prune or an erasure has changed the range since it was read
     */
    @Override
    public Iterator<Entry> scan(String collection, long fromPosition) {
        Span span = span(collection);
        int found = Arrays.binarySearch(positions, span.start, span.end, fromPosition);
        return new Lookahead<>() {
            private int next = found >= 0 ? found : ~found;

            @Override
            protected @Nullable Entry advance() {
                return next < span.end ? entry(next++) : null;
            }
        };
    }

    private Entry entry(int index) {
        int row = rows[index];
        if (row < 0) {
            return new Entry(writes.key(~row), Entry.DELETED, writes.version(~row), positions[index]);
        }
        if (index < windowStart || index >= windowStart + valueEnds.length) {
            fetchFrom(index);
        }
        int end = valueEnds[index - windowStart];
        byte[] value = Arrays.copyOfRange(window, end - writes.valueLength(row), end);
        return new Entry(writes.key(row), value, writes.version(row), positions[index]);
    }

    /** Fills the window with the values of as many entries as fit, in one pass over the log. */
    private void fetchFrom(int first) {
        valueEnds = new int[0];
        int end = first;
        int values = 0;
        long bytes = 0;
        for (; end < rows.length && bytes < windowBytes; end++) {
            values += rows[end] < 0 ? 0 : 1;
            bytes += rows[end] < 0 ? 0 : writes.valueLength(rows[end]);
        }
        if (bytes > window.length) {
            window = new byte[0]; // The old array may then be collected to make room for the new one.
            window = new byte[Math.toIntExact(end == rows.length ? bytes : bytes + bytes / 64)];
        }
        int[] ends = new int[end - first];
        long[] offsets = new long[values];
        int[] wanted = new int[values];
        for (int i = 0, used = 0, count = 0; i < ends.length; i++) {
            int row = rows[first + i];
            if (row >= 0) {
                used += writes.valueLength(row);
                offsets[count] = writes.valueOffset(row);
                wanted[count++] = i;
            }
            ends[i] = used;
        }
        PairSort.sort(offsets, wanted);
        range.read(offsets, (index, frame, at) -> {
            int start = wanted[index] == 0 ? 0 : ends[wanted[index] - 1];
            System.arraycopy(frame, at, window, start, ends[wanted[index]] - start);
        });
        windowStart = first;
        valueEnds = ends;
    }

    private Span span(String collection) {
        return spans.getOrDefault(collection, new Span(0, 0, 0, 0));
    }

    @Override
    public long changedAt(String collection) {
        return span(collection).changedAt;
    }

    @Override
    public long growth(String collection) {
        return span(collection).growth;
    }

    @Override
    public Set<String> collections() {
        return spans.keySet();
    }

    @Override
    public long entryCount() {
        return rows.length;
    }

    @Override
    public long sizeBytes() {
        return sizeBytes;
    }

    /** Gives back this layer's share of the heap. Call it once. */
    @Override
    public void close() {
        OPEN.decrementAndGet();
    }
}
