package dev.foldlog.internal.projector.state;

import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.entry.Lookahead;
import dev.foldlog.internal.projector.entry.MergedEntries;
import dev.foldlog.internal.projector.entry.Position;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One collection's changes since the checkpoints, with every version, so that readers need no lock and no copy. One
 * thread writes at a time. A reader only asks about seqs that were folded before it began.
 */
final class OverlayCollection {
    private record Revision(
            long seq, long version, byte[] value, @Nullable Revision earlier) {}

    /**
     * One record, from its insertion to its deletion. A key that is inserted again gets a new slot, which links to the
     * earlier one.
     */
    private static final class Slot {
        final String key;
        final long position;
        final @Nullable Slot earlierLife;
        volatile Revision newest;

        Slot(String key, long position, @Nullable Slot earlierLife, Revision first) {
            this.key = key;
            this.position = position;
            this.earlierLife = earlierLife;
            this.newest = first;
        }

        @Nullable
        Revision revisionAt(long seq) {
            Revision revision = newest;
            while (revision != null && revision.seq > seq) {
                revision = revision.earlier;
            }
            return revision;
        }

        @Nullable
        Entry at(long seq) {
            Revision revision = revisionAt(seq);
            return revision == null ? null : new Entry(key, revision.value, revision.version, position);
        }
    }

    private final Map<String, Slot> byKey = new ConcurrentHashMap<>();
    /** The changed or deleted records that came from a checkpoint, by position. */
    private final NavigableMap<Long, Slot> touched = new ConcurrentSkipListMap<>();
    /**
     * The records inserted since the checkpoints. Their positions only grow, so appending keeps them in order. The
     * writer stores an array before it raises the count, so a reader who reads the count first finds that many elements.
     */
    private volatile Slot[] inserted = new Slot[4];

    private volatile int insertedCount;
    private final SeqSeries lastChange;
    private final SeqSeries growth;

    @SuppressWarnings("UnusedVariable") // It keeps the compiler from dropping the reads.
    private int prefetched;

    private final boolean keepsRevisions;
    private final ToLongFunction<String> below;

    /** {@code below} gives a key's position in the checkpoints, or {@link Position#NONE}. */
    OverlayCollection(boolean keepsRevisions, ToLongFunction<String> below) {
        this.keepsRevisions = keepsRevisions;
        this.below = below;
        this.lastChange = new SeqSeries(keepsRevisions);
        this.growth = new SeqSeries(keepsRevisions);
    }

    /**
     * Folds a put or a delete. Returns the number of bytes of value that this frees, or -1 if it adds a revision to the
     * heap without freeing any.
     */
    int apply(Event event, long seq, long newPosition) {
        String key = event.key();
        byte[] value = event.value();
        long version = event.versionAt(seq);
        Slot slot = byKey.get(key);
        long oldPosition = slot == null ? below.applyAsLong(key) : Position.NONE;
        boolean existed = slot == null ? oldPosition != Position.NONE : slot.newest.value.length > 0;
        int freed = -1;
        if (slot != null && existed) {
            freed = keepsRevisions ? -1 : slot.newest.value.length;
            slot.newest = new Revision(seq, version, value, keepsRevisions ? slot.newest : null);
        } else if (existed) {
            Slot first = new Slot(key, oldPosition, null, new Revision(seq, version, value, null));
            touched.put(oldPosition, first);
            byKey.put(key, first);
        } else if (value.length > 0) {
            insert(new Slot(key, newPosition, slot, new Revision(seq, version, value, null)));
        } else {
            return 0;
        }
        if (event.changesCollection()) {
            lastChange.set(seq, seq);
        }
        if (existed != (value.length > 0)) {
            growth.set(seq, growth.at(seq) + (existed ? -1 : 1));
        }
        return freed;
    }

    @Nullable
    Entry get(String key, long seq) {
        for (Slot slot = byKey.get(key); slot != null; slot = slot.earlierLife) {
            Entry entry = slot.at(seq);
            if (entry != null) {
                return entry;
            }
        }
        return null;
    }

    Iterator<Entry> scan(long fromPosition, long seq) {
        int count = insertedCount;
        List<Slot> fresh = Arrays.asList(inserted).subList(0, count);
        int low = 0;
        for (int high = count; low < high; ) {
            int middle = (low + high) >>> 1;
            if (fresh.get(middle).position < fromPosition) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return MergedEntries.of(List.of(
                Lookahead.<Slot, Entry>map(
                        touched.tailMap(fromPosition, true).values().iterator(), slot -> slot.at(seq)),
                Lookahead.<Slot, Entry>map(fresh.listIterator(low), slot -> slot.at(seq))));
    }

    long changedAt(long seq) {
        return lastChange.at(seq);
    }

    /** Returns the keys that were written after one seq and up to another. */
    Set<String> written(long afterSeq, long seq) {
        Set<String> keys = new HashSet<>();
        for (Slot newest : byKey.values()) {
            for (Slot slot = newest; slot != null; slot = slot.earlierLife) {
                Revision revision = slot.revisionAt(seq);
                if (revision != null && revision.seq > afterSeq) {
                    keys.add(slot.key);
                }
            }
        }
        return keys;
    }

    long growth(long seq) {
        return growth.at(seq);
    }

    /**
     * Reads the slots of these keys, to bring them into the processor's cache. The keys are hashed in a loop of their
     * own, because a shorter second loop lets the processor start more of its reads at once.
     */
    void prefetch(List<String> keys) {
        int sum = 0;
        for (String key : keys) {
            sum += key.hashCode();
        }
        for (String key : keys) {
            Slot slot = byKey.get(key);
            sum += slot == null ? 0 : slot.newest.value.length;
        }
        prefetched = sum;
    }

    long slotCount() {
        return insertedCount + (long) touched.size();
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // One writer.
    private void insert(Slot slot) {
        if (insertedCount == inserted.length) {
            inserted = Arrays.copyOf(inserted, 2 * insertedCount);
        }
        inserted[insertedCount] = slot;
        insertedCount++;
        byKey.put(slot.key, slot);
    }
}
