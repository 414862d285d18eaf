package dev.foldlog.internal.projector.state;

import dev.foldlog.internal.projector.checkpoint.DamagedCheckpointException;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.entry.Lookahead;
import dev.foldlog.internal.projector.layout.Layout;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A snapshot that, on meeting a damaged checkpoint, replays the log without it and carries on where it was. */
final class HealingView implements View {
    private final Projector projector;
    private volatile FoldedState snapshot;

    /** Kept because the layout at one seq never changes. Threads that race to set it only repeat the work. */
    private @Nullable Layout layout;

    HealingView(Projector projector, FoldedState snapshot) {
        this.projector = projector;
        this.snapshot = snapshot;
    }

    @Override
    public long seq() {
        return snapshot.seq();
    }

    @Override
    public @Nullable Entry get(String collection, String key) {
        while (true) {
            try {
                return snapshot.get(collection, key);
            } catch (DamagedCheckpointException e) {
                heal(e);
            }
        }
    }

    @Override
    public Iterator<Entry> scan(String collection, long fromPosition) {
        return new Lookahead<>() {
            private @Nullable Iterator<Entry> entries;
            private long nextPosition = fromPosition;

            @Override
            protected @Nullable Entry advance() {
                while (true) {
                    try {
                        entries = entries != null ? entries : snapshot.scan(collection, nextPosition);
                        if (!entries.hasNext()) {
                            return null;
                        }
                        Entry entry = entries.next();
                        nextPosition = entry.position() + 1;
                        return entry;
                    } catch (DamagedCheckpointException e) {
                        heal(e);
                        entries = null;
                    }
                }
            }
        };
    }

    @Override
    public long changedAt(String collection) {
        return snapshot.changedAt(collection);
    }

    @Override
    public long size(String collection) {
        return snapshot.size(collection);
    }

    @Override
    public @Nullable Map<String, Set<String>> writtenAfter(long seq) {
        return snapshot.writtenAfter(seq);
    }

    @Override
    public long countBefore(String collection, long position) {
        while (true) {
            try {
                return snapshot.countBefore(collection, position);
            } catch (DamagedCheckpointException e) {
                heal(e);
            }
        }
    }

    @Override
    public Layout layout() {
        Layout known = layout;
        if (known == null) {
            known = snapshot.layout().readingFrom(this);
            layout = known;
        }
        return known;
    }

    private void heal(DamagedCheckpointException damage) {
        projector.discard(damage);
        snapshot = projector.snapshotAt(seq());
    }
}
