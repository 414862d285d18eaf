package dev.foldlog.internal.projector.state;

import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.entry.Position;
import dev.foldlog.internal.projector.history.History;
import dev.foldlog.internal.projector.layout.Layout;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A state that finds each record by searching the log for its key. After a few searches, or for a question about a
 * whole collection, one replay is cheaper, and answers from then on.
 */
final class SearchingView implements View {

    private static final int MOST_SEARCHES = 6;

    private final View start;
    private final History history;
    private final long seq;
    private final Supplier<View> replay;

    /**
     * The results of each search: by the key that was searched for, then by collection and key. A deleted record stays
     * as a deleted entry, so that it hides the record in {@code start}.
     */
    private final Map<String, Map<List<String>, Entry>> found = new HashMap<>();

    private @Nullable View replayed;
    private @Nullable Layout layout;

    SearchingView(View start, History history, long seq, Supplier<View> replay) {
        this.start = start;
        this.history = history;
        this.seq = seq;
        this.replay = replay;
    }

    @Override
    public long seq() {
        return seq;
    }

    @Override
    public synchronized @Nullable Entry get(String collection, String key) {
        String wanted = collection.equals(Event.LAYOUT) ? Event.LAYOUT : key;
        // A search for that name is one for the layout, so it would not find a user's record with it as its key.
        boolean isNamedLikeLayout = key.equals(Event.LAYOUT) && !collection.equals(Event.LAYOUT);
        if (replayed != null || isNamedLikeLayout || (found.size() >= MOST_SEARCHES && !found.containsKey(wanted))) {
            return whole().get(collection, key);
        }
        try {
            return lookUp(found.computeIfAbsent(wanted, this::search), collection, key);
        } catch (NotFoundException prunedMeanwhile) {
            return whole().get(collection, key);
        }
    }

    private @Nullable Entry lookUp(Map<List<String>, Entry> changes, String collection, String key) {
        Entry entry = changes.get(List.of(collection, key));
        return entry == null ? start.get(collection, key) : entry.deleted() ? null : entry;
    }

    private Map<List<String>, Entry> search(String wanted) {
        Map<List<String>, Entry> changes = new HashMap<>();
        if (wanted.equals(Event.LAYOUT) && !history.mayChangeLayout(start.seq(), seq)) {
            return changes;
        }
        try (History.TransactionReader reader = history.after(start.seq()).onlyFor(wanted)) {
            reader.readTo(seq, transaction -> {
                for (int i = 0; i < transaction.events().size(); i++) {
                    Event event = transaction.events().get(i);
                    if (event.key().equals(wanted)
                            || (wanted.equals(Event.LAYOUT)
                                    && event.collection().equals(wanted))) {
                        Entry old = lookUp(changes, event.collection(), event.key());
                        long position = old != null ? old.position() : Position.of(transaction.seq(), i);
                        Entry entry =
                                new Entry(event.key(), event.value(), event.versionAt(transaction.seq()), position);
                        changes.put(List.of(event.collection(), event.key()), entry);
                    }
                }
            });
        }
        return changes;
    }

    @Override
    public Iterator<Entry> scan(String collection, long fromPosition) {
        return whole().scan(collection, fromPosition);
    }

    @Override
    public long changedAt(String collection) {
        return whole().changedAt(collection);
    }

    @Override
    public long size(String collection) {
        return whole().size(collection);
    }

    @Override
    public synchronized Layout layout() {
        layout = layout != null ? layout : new Layout(seq, this);
        return layout;
    }

    private synchronized View whole() {
        replayed = replayed != null ? replayed : replay.get();
        return replayed;
    }
}
