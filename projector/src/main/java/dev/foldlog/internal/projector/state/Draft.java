package dev.foldlog.internal.projector.state;

import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.entry.Lookahead;
import dev.foldlog.internal.projector.entry.MergedEntries;
import dev.foldlog.internal.projector.entry.Position;
import dev.foldlog.internal.projector.layout.Layout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A view with one more transaction on top, which is still being decided. Not thread-safe. */
public final class Draft implements View, Changes {
    private final View base;
    private final long seq;
    private final List<Event> events = new ArrayList<>(1);
    /** By collection, then key. */
    private final Map<String, Map<String, Entry>> changed = new HashMap<>();

    private final Map<String, Long> changedAt = new HashMap<>();
    private @Nullable Layout layout;
    private long weight;

    public Draft(View base) {
        this(base, base.seq() + 1);
    }

    private Draft(View base, long seq) {
        this.base = base;
        this.seq = seq;
    }

    public List<Event> events() {
        return events;
    }

    @Override
    public void add(Event event) {
        add(event, seq());
    }

    /** Marks a put that does not change a record's value, so that the record keeps the version that readers know. */
    public Event keeping(Event event, long version) {
        // A record that this very transaction wrote must get the transaction's seq. On a cluster that seq is not known
        // yet, so it cannot be written into the event.
        return version == seq() ? event : event.keeping(version);
    }

    /** Adds an event that gives its record {@code version}, rather than the draft's seq. */
    public void add(Event event, long version) {
        add(event, version, Position.of(seq(), events.size()));
    }

    /** Like {@link #add(Event, long)}, with the position that the record gets if it is new. */
    public void add(Event event, long version, long newPosition) {
        weight += event.weight();
        Limits.checkTransaction(weight);
        Entry old = get(event.collection(), event.key());
        Map<String, Entry> records = changed.computeIfAbsent(event.collection(), name -> new HashMap<>());
        long position = old != null ? old.position() : newPosition;
        long recordVersion = event.keptVersion() != 0 ? event.keptVersion() : version;
        records.put(event.key(), new Entry(event.key(), event.value(), recordVersion, position));
        changedAt.merge(event.collection(), event.onlySplits() ? recordVersion : version, Math::max);
        events.add(event);
        if (event.collection().equals(Event.LAYOUT)) {
            layout = new Layout(seq(), this);
        }
    }

    /** Returns a view of the draft's records that reports another seq as its own. */
    public View asOf(long seq) {
        return new Draft(this, seq);
    }

    /** Returns the seq that the transaction would get. */
    @Override
    public long seq() {
        return seq;
    }

    @Override
    public @Nullable Entry get(String collection, String key) {
        Entry entry = changed.getOrDefault(collection, Map.of()).get(key);
        return entry == null ? base.get(collection, key) : entry.deleted() ? null : entry;
    }

    /** Returns the records as they are now: later changes to the draft do not show. */
    @Override
    public Iterator<Entry> scan(String collection, long fromPosition) {
        if (!changed.containsKey(collection)) {
            return base.scan(collection, fromPosition);
        }
        Map<String, Entry> records = changed.get(collection);
        Set<String> hidden = new HashSet<>(records.keySet());
        List<Entry> own = records.values().stream()
                .filter(entry -> !entry.deleted() && entry.position() >= fromPosition)
                .sorted(Comparator.comparingLong(Entry::position))
                .toList();
        return MergedEntries.of(List.of(
                Lookahead.<Entry, Entry>map(
                        base.scan(collection, fromPosition), entry -> hidden.contains(entry.key()) ? null : entry),
                own.iterator()));
    }

    @Override
    public long changedAt(String collection) {
        return Math.max(changedAt.getOrDefault(collection, 0L), base.changedAt(collection));
    }

    @Override
    public long size(String collection) {
        long size = base.size(collection);
        for (Entry entry : changed.getOrDefault(collection, Map.of()).values()) {
            size += (entry.deleted() ? 0 : 1) - (base.get(collection, entry.key()) == null ? 0 : 1);
        }
        return size;
    }

    @Override
    public Layout layout() {
        return layout != null ? layout : base.layout();
    }
}
