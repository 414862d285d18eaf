package dev.foldlog;

import dev.foldlog.internal.api.store.ChangeFilter;
import dev.foldlog.internal.api.store.Follower;
import dev.foldlog.internal.api.store.OpenStore;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.format.json.Pointer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Which changes to read. Start from {@link #all}; each method returns a narrower copy. Ranges are inclusive. */
public final class HistoryQuery {
    private long fromSeq;
    private long toSeq = Long.MAX_VALUE;
    private @Nullable String pointer;
    private @Nullable String key;
    private String keyPrefix = "";
    private @Nullable String actor;
    private boolean hidden;

    private HistoryQuery() {}

    /** Selects every change to the document that has not been pruned. */
    public static HistoryQuery all() {
        return new HistoryQuery();
    }

    /** Starts at a seq. If that was pruned, reading fails rather than skips. */
    public HistoryQuery from(long seq) {
        return with(copy -> copy.fromSeq = Math.max(1, seq));
    }

    /** Ends at a seq. */
    public HistoryQuery to(long seq) {
        return with(copy -> copy.toSeq = seq);
    }

    /** Keeps the changes to one collection's records. */
    public HistoryQuery collection(String name) {
        return with(copy -> copy.pointer = Pointer.ofCollection(name).text());
    }

    /** Keeps the changes to the records of one key. */
    public HistoryQuery key(String key) {
        return with(copy -> copy.key = key);
    }

    /** Keeps the changes to the records whose key starts so. */
    public HistoryQuery keyPrefix(String prefix) {
        return with(copy -> copy.keyPrefix = prefix);
    }

    /** Keeps one actor's changes. */
    public HistoryQuery actor(String actor) {
        return with(copy -> copy.actor = actor);
    }

    /** Adds the changes to the layout and to foldlog's bookkeeping. */
    public HistoryQuery withHidden() {
        return with(copy -> copy.hidden = true);
    }

    void forEach(StoreReader reader, Consumer<Change> action) {
        try (Follower follower = new Follower(reader, filter(), fromSeq, null, null)) {
            follower.run(Math.min(toSeq, reader.head()), action, () -> {}, () -> false);
        }
    }

    Subscription subscribe(
            StoreReader reader, @Nullable OpenStore store, @Nullable String cursor, Consumer<Change> listener) {
        return new Subscription(
                new Follower(reader, filter(), fromSeq, store, cursor),
                toSeq,
                listener,
                reader.settings().log().warnings());
    }

    ChangeFilter filter() {
        return new ChangeFilter(pointer, key, keyPrefix, actor, hidden);
    }

    private HistoryQuery with(Consumer<HistoryQuery> change) {
        HistoryQuery copy = new HistoryQuery();
        copy.fromSeq = fromSeq;
        copy.toSeq = toSeq;
        copy.pointer = pointer;
        copy.key = key;
        copy.keyPrefix = keyPrefix;
        copy.actor = actor;
        copy.hidden = hidden;
        change.accept(copy);
        return copy;
    }
}
