package dev.foldlog.internal.projector.state;

import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.entry.Lookahead;
import dev.foldlog.internal.projector.entry.MergedEntries;
import dev.foldlog.internal.projector.layout.Layout;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * State at one seq, which never changes. A read throws if it meets a damaged checkpoint, and {@link HealingView}
 * recovers from that.
 */
public final class FoldedState implements View {
    private final State state;
    private final long seq;

    FoldedState(State state, long seq) {
        this.state = state;
        this.seq = seq;
    }

    /** Returns a store with no transactions. */
    public static FoldedState empty() {
        return new FoldedState(new State(List.of()), 0);
    }

    State state() {
        return state;
    }

    /** Returns every collection that any layer mentions, hidden ones included. */
    public SortedSet<String> collections() {
        SortedSet<String> collections = new TreeSet<>();
        state.layers(seq).forEach(layer -> collections.addAll(layer.collections()));
        return collections;
    }

    @Override
    public long seq() {
        return seq;
    }

    @Override
    public @Nullable Entry get(String collection, String key) {
        return state.get(collection, key, seq);
    }

    @Override
    public Iterator<Entry> scan(String collection, long fromPosition) {
        return Lookahead.map(
                MergedEntries.of(state.layers(seq), collection, fromPosition), entry -> entry.deleted() ? null : entry);
    }

    @Override
    public long changedAt(String collection) {
        return state.changedAt(collection, seq);
    }

    @Override
    public long size(String collection) {
        return state.layers(seq).stream()
                .mapToLong(layer -> layer.growth(collection))
                .sum();
    }

    @Override
    public @Nullable Map<String, Set<String>> writtenAfter(long earlierSeq) {
        return earlierSeq < state.baseSeq() || earlierSeq > seq ? null : state.written(earlierSeq, seq);
    }

    @Override
    public long countBefore(String collection, long position) {
        return state.countBefore(collection, position, seq);
    }

    @Override
    public Layout layout() {
        return state.layout(seq);
    }
}
