package dev.foldlog.internal.kafka;

import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.entry.Lookahead;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.state.View;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Notes what is read of a view, so that other hosts can tell whether it has changed. */
final class ReadTrackingView implements View {
    final Map<WriteMessage.StateRead, Long> reads = new HashMap<>();
    private final View view;

    ReadTrackingView(View view) {
        this.view = view;
    }

    @Override
    public long seq() {
        return view.seq();
    }

    @Override
    public @Nullable Entry get(String collection, String key) {
        Entry entry = view.get(collection, key);
        if (!collection.equals(Event.LAYOUT)) {
            reads.put(new WriteMessage.StateRead(collection, key), entry == null ? 0 : entry.version());
        }
        return entry;
    }

    /** New records come last, so only a scan that reaches the end depends on the whole collection. */
    @Override
    public Iterator<Entry> scan(String collection, long fromPosition) {
        Iterator<Entry> entries = view.scan(collection, fromPosition);
        return new Lookahead<>() {
            @Override
            protected @Nullable Entry advance() {
                Entry entry = entries.hasNext() ? entries.next() : null;
                reads.put(
                        new WriteMessage.StateRead(collection, entry == null ? null : entry.key()),
                        entry == null ? view.changedAt(collection) : entry.version());
                return entry;
            }
        };
    }

    @Override
    public long changedAt(String collection) {
        reads.put(new WriteMessage.StateRead(collection, null), view.changedAt(collection));
        return view.changedAt(collection);
    }

    @Override
    public long size(String collection) {
        changedAt(collection);
        return view.size(collection);
    }

    /** Reads of the layout are not noted, because every message carries the layout's version anyway. */
    @Override
    public Layout layout() {
        return view.layout();
    }
}
