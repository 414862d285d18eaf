package dev.foldlog.internal.projector.range;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.segment.Bookmark;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.EventReader;
import dev.foldlog.internal.projector.entry.Position;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a range of the log once, and notes the last write of each key. It copies no value. Not thread-safe. */
final class RangeScan {
    private static final int BATCH = 64;

    /** A collection that the range writes to. */
    static final class Touched {
        final String name;
        final int number;
        long changedAt;

        Touched(String name, int number) {
            this.name = name;
            this.number = number;
        }
    }

    /** An event that waits for its row to be prefetched. The instances are reused. */
    private static final class WaitingWrite {
        int collection;
        int keyStart;
        int valueStart;
        int valueEnd;
        long position;
        long version;
        boolean changesCollection;
    }

    final LastWrites writes = new LastWrites();
    final LogRange range;
    final List<Touched> collections = new ArrayList<>();

    private final RangeLayer.Below below;
    private final Map<String, Touched> byName = new HashMap<>();
    private final EventReader events = new EventReader();
    private final WaitingWrite[] queue = new WaitingWrite[BATCH];
    private final int[] hashes = new int[BATCH];
    private int queued;
    private @Nullable Touched recent;

    RangeScan(LogRange range, RangeLayer.Below below) {
        this.range = range;
        this.below = below;
        Arrays.setAll(queue, i -> new WaitingWrite());
    }

    /** Adds the next frame, and the place after it. */
    void add(Frame frame, Bookmark after) {
        byte[] bytes = frame.array();
        frame.forEachBody((seq, timeMillis, from, to) -> {
            events.start(bytes, from, to);
            for (int index = 0; events.next(); index++) {
                if (events.kind() == Event.Kind.PUT || events.kind() == Event.Kind.DELETE) {
                    enqueue(bytes, seq, index);
                }
            }
        });
        flush(bytes);
        range.add(frame, after);
    }

    private void enqueue(byte[] bytes, long seq, int index) {
        WaitingWrite write = queue[queued];
        write.collection = touched(events.collection()).number;
        write.keyStart = events.keyStart();
        write.valueStart = events.valueStart();
        write.valueEnd = events.valueEnd();
        write.position = Position.of(seq, index);
        Event rare = events.keepsVersion() ? events.event() : null;
        write.version = rare == null ? seq : rare.versionAt(seq);
        write.changesCollection = rare == null || rare.changesCollection();
        hashes[queued] = writes.hash(write.collection, bytes, write.keyStart, write.valueStart);
        if (++queued == BATCH) {
            flush(bytes);
        }
    }

    private Touched touched(String name) {
        if (recent == null || !recent.name.equals(name)) {
            recent = byName.computeIfAbsent(name, first -> {
                collections.add(new Touched(name, collections.size()));
                return collections.get(collections.size() - 1);
            });
        }
        return recent;
    }

    private void flush(byte[] bytes) {
        writes.prefetch(hashes, queued);
        for (int i = 0; i < queued; i++) {
            apply(queue[i], hashes[i], bytes);
        }
        queued = 0;
    }

    private void apply(WaitingWrite write, int hash, byte[] bytes) {
        Touched collection = collections.get(write.collection);
        int row = writes.find(hash, write.collection, bytes, write.keyStart, write.valueStart);
        int valueLength = write.valueEnd - write.valueStart;
        if (valueLength == 0 && !exists(collection, row, write, bytes)) {
            return;
        }
        row = row != LastWrites.MISSING
                ? row
                : writes.add(hash, write.collection, bytes, write.keyStart, write.valueStart);
        if (valueLength == 0) {
            writes.delete(row, write.version);
        } else {
            writes.put(row, write.version, range.sizeBytes() + write.valueStart, valueLength, write.position);
        }
        if (write.changesCollection) {
            collection.changedAt = Position.seqOf(write.position);
        }
    }

    /** A delete changes nothing unless its record exists. */
    private boolean exists(Touched collection, int row, WaitingWrite write, byte[] bytes) {
        if (row != LastWrites.MISSING) {
            return writes.valueLength(row) > 0;
        }
        String key = new String(bytes, write.keyStart, write.valueStart - write.keyStart, UTF_8);
        return below.positionOf(collection.name, key) != Position.NONE;
    }
}
