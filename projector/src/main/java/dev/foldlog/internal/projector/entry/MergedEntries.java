package dev.foldlog.internal.projector.entry;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Merges entries in the order of their positions. If several sources have the same position, the last source wins. */
public final class MergedEntries extends Lookahead<Entry> {
    private final List<Iterator<Entry>> sources;
    private final List<Entry> heads = new ArrayList<>();

    private MergedEntries(List<Iterator<Entry>> sources) {
        this.sources = sources;
        sources.forEach(source -> heads.add(source.next()));
    }

    public static Iterator<Entry> of(List<Iterator<Entry>> oldestFirst) {
        List<Iterator<Entry>> sources = new ArrayList<>(oldestFirst);
        sources.removeIf(source -> !source.hasNext());
        return sources.size() == 1 ? sources.get(0) : new MergedEntries(sources);
    }

    public static Iterator<Entry> of(List<? extends Layer> oldestFirst, String collection, long fromPosition) {
        List<Iterator<Entry>> sources = new ArrayList<>();
        oldestFirst.forEach(layer -> sources.add(layer.scan(collection, fromPosition)));
        return of(sources);
    }

    @Override
    protected @Nullable Entry advance() {
        if (heads.isEmpty()) {
            return null;
        }
        Entry first = heads.get(0);
        for (int i = 1; i < heads.size(); i++) {
            if (heads.get(i).position() <= first.position()) {
                first = heads.get(i);
            }
        }
        for (int i = heads.size() - 1; i >= 0; i--) {
            if (heads.get(i).position() != first.position()) {
                continue;
            }
            if (sources.get(i).hasNext()) {
                heads.set(i, sources.get(i).next());
            } else {
                heads.remove(i);
                sources.remove(i);
            }
        }
        return first;
    }
}
