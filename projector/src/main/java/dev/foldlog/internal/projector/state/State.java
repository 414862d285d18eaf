package dev.foldlog.internal.projector.state;

import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.checkpoint.Checkpoint;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.entry.Layer;
import dev.foldlog.internal.projector.entry.Position;
import dev.foldlog.internal.projector.layout.Layout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A stack of checkpoints, and the transactions folded on top of them. One thread folds; any number read. */
final class State {
    /** About what the objects around one event take on the heap. */
    private static final int EVENT_OVERHEAD_BYTES = 140;

    private final List<Checkpoint> checkpoints;
    private final Map<String, OverlayCollection> overlay = new ConcurrentHashMap<>();
    private volatile long overlayBytes;
    private volatile @Nullable Layout recentLayout;

    private final boolean keepsRevisions;

    State(List<Checkpoint> checkpoints) {
        this(checkpoints, true);
    }

    /** Without {@code keepsRevisions}, only the last seq that was folded can be read. */
    State(List<Checkpoint> checkpoints, boolean keepsRevisions) {
        this.keepsRevisions = keepsRevisions;
        this.checkpoints = List.copyOf(checkpoints);
    }

    List<Checkpoint> checkpoints() {
        return checkpoints;
    }

    /** Returns the last seq that the checkpoints cover. Nothing earlier can be read here. */
    long baseSeq() {
        return checkpoints.isEmpty()
                ? 0
                : checkpoints.get(checkpoints.size() - 1).last().seq();
    }

    long overlayBytes() {
        return overlayBytes;
    }

    /**
     * Brings into the processor's cache the first record that each of these transactions changes. The cache misses then
     * overlap, which halves the time of a long replay.
     */
    void prefetch(List<List<Event>> transactions) {
        List<String> keys = new ArrayList<>(transactions.size());
        String collection = "";
        for (List<Event> events : transactions) {
            if (!events.isEmpty()) {
                collection = events.get(0).collection();
                keys.add(events.get(0).key());
            }
        }
        OverlayCollection changes = overlay.get(collection);
        if (changes != null) {
            changes.prefetch(keys);
        }
    }

    void fold(long seq, List<Event> events) {
        long bytes = overlayBytes;
        for (int i = 0; i < events.size(); i++) {
            Event event = events.get(i);
            if (event.kind() == Event.Kind.PUT || event.kind() == Event.Kind.DELETE) {
                OverlayCollection changes = overlay.get(event.collection());
                if (changes == null) {
                    String collection = event.collection();
                    changes = new OverlayCollection(keepsRevisions, key -> checkpointedPosition(collection, key));
                    overlay.put(event.collection(), changes);
                }
                int freed = changes.apply(event, seq, Position.of(seq, i));
                bytes += freed < 0 ? event.weight() + EVENT_OVERHEAD_BYTES : event.value().length - freed;
            }
        }
        overlayBytes = bytes;
    }

    @Nullable
    Entry get(String collection, String key, long seq) {
        OverlayCollection changes = overlay.get(collection);
        Entry entry = changes == null ? null : changes.get(key, seq);
        return entry == null ? checkpointed(collection, key) : entry.deleted() ? null : entry;
    }

    /** Returns a record's position, or {@link Position#NONE}. Unlike {@link #get}, it copies no value. */
    long positionOf(String collection, String key, long seq) {
        OverlayCollection changes = overlay.get(collection);
        Entry entry = changes == null ? null : changes.get(key, seq);
        return entry == null
                ? checkpointedPosition(collection, key)
                : entry.deleted() ? Position.NONE : entry.position();
    }

    long changedAt(String collection, long seq) {
        OverlayCollection changes = overlay.get(collection);
        long changedAt = changes == null ? 0 : changes.changedAt(seq);
        for (int i = checkpoints.size() - 1; i >= 0 && changedAt == 0; i--) {
            changedAt = checkpoints.get(i).changedAt(collection);
        }
        return changedAt;
    }

    /** Returns the keys that were written after one seq and up to another, neither of which is below the base. */
    Map<String, Set<String>> written(long afterSeq, long seq) {
        Map<String, Set<String>> written = new HashMap<>();
        overlay.forEach((collection, changes) -> {
            Set<String> keys = changes.written(afterSeq, seq);
            if (!keys.isEmpty()) {
                written.put(collection, keys);
            }
        });
        return written;
    }

    /** Counts the records before a position. The lowest checkpoint, which has most of them, is not read through. */
    long countBefore(String collection, long position, long seq) {
        List<Layer> layers = layers(seq);
        long count = checkpoints.isEmpty() ? 0 : checkpoints.get(0).entriesBefore(collection, position);
        for (int i = Math.min(1, checkpoints.size()); i < layers.size(); i++) {
            long lowerSeq = i == 0 ? 0 : checkpoints.get(i - 1).last().seq();
            for (Iterator<Entry> entries = layers.get(i).scan(collection, 0); entries.hasNext(); ) {
                Entry entry = entries.next();
                if (entry.position() >= position) {
                    break;
                }
                count += (entry.bornAt() > lowerSeq ? 1 : 0) - (entry.deleted() ? 1 : 0);
            }
        }
        return count;
    }

    /** Returns the layout at a seq. One instance is reused until the layout changes, so that it is parsed only once. */
    Layout layout(long seq) {
        long version = changedAt(Event.LAYOUT, seq);
        Layout layout = recentLayout;
        if (layout == null || layout.version() != version) {
            layout = new Layout(version, new FoldedState(this, seq));
            recentLayout = layout;
        }
        return layout;
    }

    /** Returns the checkpoints, then the overlay as it was at {@code seq}. */
    List<Layer> layers(long seq) {
        List<Layer> layers = new ArrayList<>(checkpoints);
        layers.add(new OverlayLayer(seq));
        return layers;
    }

    private @Nullable Entry checkpointed(String collection, String key) {
        for (int i = checkpoints.size() - 1; i >= 0; i--) {
            long offset = checkpoints.get(i).find(collection, key);
            if (offset != Checkpoint.UNTOUCHED) {
                Entry entry = checkpoints.get(i).entryAt(offset);
                return entry.deleted() ? null : entry;
            }
        }
        return null;
    }

    private long checkpointedPosition(String collection, String key) {
        for (int i = checkpoints.size() - 1; i >= 0; i--) {
            long offset = checkpoints.get(i).find(collection, key);
            if (offset != Checkpoint.UNTOUCHED) {
                return checkpoints.get(i).positionAt(offset);
            }
        }
        return Position.NONE;
    }

    private final class OverlayLayer implements Layer {
        private final long seq;

        OverlayLayer(long seq) {
            this.seq = seq;
        }

        @Override
        public Iterator<Entry> scan(String collection, long fromPosition) {
            OverlayCollection changes = overlay.get(collection);
            return changes == null ? Collections.emptyIterator() : changes.scan(fromPosition, seq);
        }

        @Override
        public long changedAt(String collection) {
            OverlayCollection changes = overlay.get(collection);
            return changes == null ? 0 : changes.changedAt(seq);
        }

        @Override
        public long growth(String collection) {
            OverlayCollection changes = overlay.get(collection);
            return changes == null ? 0 : changes.growth(seq);
        }

        @Override
        public Set<String> collections() {
            return overlay.keySet();
        }

        @Override
        public long entryCount() {
            return overlay.values().stream()
                    .mapToLong(OverlayCollection::slotCount)
                    .sum();
        }

        @Override
        public long sizeBytes() {
            return overlayBytes / 2;
        }
    }
}
