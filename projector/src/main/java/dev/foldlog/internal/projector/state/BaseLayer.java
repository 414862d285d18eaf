package dev.foldlog.internal.projector.state;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.log.archive.Base;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.segment.Bookmark;
import dev.foldlog.internal.log.segment.SegmentId;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.checkpoint.Checkpoint;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.entry.Layer;
import dev.foldlog.internal.projector.entry.Lookahead;
import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the records of a {@link Base}, which is the state that replaces pruned history. Each collection is
 * stored as one event that says when it last changed, and then a put for each record, which also carries the record's
 * position and version.
 */
public final class BaseLayer implements Layer {
    private final Base.Reader reader;
    private final Map<String, Long> changedAt = new HashMap<>();
    private long entryCount;
    private @Nullable Event next;

    private BaseLayer(Base.Reader survey, Base.Reader reader) throws IOException {
        this.reader = reader;
        for (Event event = survey.nextEvent(); event != null; event = survey.nextEvent(), entryCount++) {
            if (event.kind() == Event.Kind.BASE && event.key().isEmpty()) {
                changedAt.put(event.collection(), Json.of(event.value()).longValue());
            }
        }
    }

    /** Emits the events of a base that holds this state. */
    public static void describe(FoldedState state, Changes out) {
        for (String collection : state.collections()) {
            byte[] changedAt = Json.number(state.changedAt(collection)).toBytes();
            out.add(new Event(Event.Kind.BASE, Cause.PRUNE, collection, "", changedAt));
            for (Entry entry : state.all(collection)) {
                out.add(Event.ofBase(collection, entry.key(), entry.value(), entry.version(), entry.position()));
            }
        }
    }

    /** Returns the base as a checkpoint that only this process uses. */
    public static Checkpoint load(StoreDirectory directory, long baseSeq) throws IOException {
        try (Base.Reader survey = new Base.Reader(directory, baseSeq);
                Base.Reader reader = new Base.Reader(directory, baseSeq)) {
            BaseLayer layer = new BaseLayer(survey, reader);
            Bookmark last = new Bookmark(Base.tip(directory, baseSeq), new SegmentId(0, 0), 0, 0);
            return Spill.write(List.of(layer), 1, last);
        }
    }

    /** Collections must be scanned once each, in the order of their names, as a checkpoint's writer does. */
    @Override
    public Iterator<Entry> scan(String collection, long fromPosition) {
        while (next == null
                || next.kind() != Event.Kind.BASE
                || !next.collection().equals(collection)) {
            requireNonNull(read());
        }
        return new Lookahead<>() {
            @Override
            protected @Nullable Entry advance() {
                Event event = read();
                if (event == null || event.kind() != Event.Kind.PUT) {
                    return null;
                }
                return new Entry(event.key(), event.value(), event.keptVersion(), event.keptPosition());
            }
        };
    }

    private @Nullable Event read() {
        try {
            next = reader.nextEvent();
            return next;
        } catch (IOException e) {
            throw new StoreIoException("read the base", e);
        }
    }

    @Override
    public long changedAt(String collection) {
        return changedAt.getOrDefault(collection, 0L);
    }

    @Override
    public long growth(String collection) {
        throw new UnsupportedOperationException("a checkpoint's writer counts for itself");
    }

    @Override
    public Set<String> collections() {
        return changedAt.keySet();
    }

    @Override
    public long entryCount() {
        return entryCount;
    }

    @Override
    public long sizeBytes() {
        return 0;
    }
}
