package dev.foldlog.internal.compactor.merge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.archive.Base;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.history.History;
import dev.foldlog.internal.projector.layout.KeyField;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.layout.Shape;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the log once, and tells listeners of each value that the records they watch have had. A record is identified by
 * where it is in the document. So it is also followed through times when it was only a part of its parent's value, or
 * when its array was keyed by another field.
 */
final class PastValues {
    /** With more keys than this, an archive's filters would let nearly every block through. */
    private static final int MOST_FILTERED_KEYS = 64;

    /**
     * One transaction's effect on one record.
     * @param version the seq at which the value was written. It is older than {@code seq} for a value that survived a
     *     prune, all of which are told at the seq of the prune's cut.
     * @param showsAllBefore whether anyone who has the new value must have seen the whole log up to here. That is false
     *     for a change that came from a stale save, whose author has the value without the rest.
     */
    record PastChange(
            long seq,
            long version,
            byte @Nullable [] before,
            byte @Nullable [] after,
            Cause cause,
            boolean showsAllBefore) {}

    private record RowSearch(byte[] row, Consumer<PastChange> listener) {}

    /**
     * The searches for rows with one label, which is their first text, and the keys of the records that have had that
     * label.
     */
    private record RowsWithLabel(List<RowSearch> searches, Set<String> keys) {
        /** A label that more than two records have had does not identify a row. */
        boolean isCommon() {
            return keys.size() > 2;
        }
    }

    private static final class WatchedRecord {
        final Set<Consumer<PastChange>> listeners = new LinkedHashSet<>(2);
        byte @Nullable [] value;
        byte @Nullable [] next;
        Cause cause = Cause.PUT;
        long keptVersion;
    }

    private final class Watchlist {
        final String pointer;
        final @Nullable String keyField;
        final Map<String, WatchedRecord> byKey = new HashMap<>();
        final Map<ByteBuffer, List<Consumer<PastChange>>> equalRows = new HashMap<>();
        final Map<String, RowsWithLabel> labels = new HashMap<>();

        /**
         * Maps the keys in the events being read to today's keys, while the array was keyed by another field than
         * today. Null at other times.
         */
        @Nullable
        Map<String, String> renamed;

        Watchlist(String pointer) {
            this.pointer = pointer;
            this.keyField = keyFieldOf(pointer);
        }

        void logged(Event event) {
            byte[] value = event.kind() == Event.Kind.PUT ? EditedRecord.valueOf(event.value()) : null;
            String key = event.key();
            if (renamed != null && keyField != null) {
                key = value == null ? null : KeyField.read(value, 0, keyField);
                String before = key != null && byKey.containsKey(key)
                        ? renamed.put(event.key(), key)
                        : renamed.remove(event.key());
                if (before != null) {
                    set(before, null, event);
                }
            }
            if (key != null) {
                set(key, value, event);
            }
        }

        void replaceAll(@Nullable Json container, Event event) {
            byKey.keySet().forEach(key -> set(key, null, event));
            itemsOf(container, pointer).forEach((key, item) -> set(key, item.toBytes(), event));
        }

        void listen(String key, Consumer<PastChange> listener) {
            byKey.computeIfAbsent(key, first -> new WatchedRecord()).listeners.add(listener);
        }

        private void set(String key, byte @Nullable [] value, Event event) {
            if (value != null && !equalRows.isEmpty()) {
                equalRows.getOrDefault(ByteBuffer.wrap(value), List.of()).forEach(listener -> listen(key, listener));
                RowsWithLabel label = labels.get(label(value));
                if (label != null && !label.isCommon() && label.keys.add(key) && !label.isCommon()) {
                    label.searches.stream()
                            .filter(search -> ValueHeuristics.sameRow(value, search.row, List.of()))
                            .forEach(search -> listen(key, search.listener));
                }
            }
            WatchedRecord record = byKey.get(key);
            if (record != null) {
                record.next = value;
                record.cause = event.cause();
                record.keptVersion = event.keptVersion();
                touched.add(record);
            }
        }
    }

    private final Layout layout;
    private final Map<String, Watchlist> watchlists = new HashMap<>();

    /** By a collection and then a key: the watched collections that lie inside that record. */
    private final Map<String, Map<String, List<Watchlist>>> inside = new HashMap<>();

    private final Set<WatchedRecord> touched = new LinkedHashSet<>();
    private final Set<String> keys = new HashSet<>(Set.of(Event.LAYOUT));
    private boolean keysSuffice = true;
    private long lastErasureSeq;

    PastValues(Layout layout) {
        this.layout = layout;
    }

    void watch(String pointer, String key, Consumer<PastChange> listener) {
        watchlist(pointer).listen(key, listener);
        keys.add(key);
    }

    /**
     * Watches the records of an array without keys that ever equalled {@code row}, and the first few that resembled it,
     * each from that moment on. The result can be asked after {@link #read}: it says whether so many records shared the
     * row's label that a resemblance means nothing.
     */
    BooleanSupplier watchRowsLike(String pointer, byte[] row, Consumer<PastChange> listener) {
        Watchlist rows = watchlist(pointer);
        rows.equalRows
                .computeIfAbsent(ByteBuffer.wrap(row), first -> new ArrayList<>(1))
                .add(listener);
        RowsWithLabel label = rows.labels.computeIfAbsent(
                label(row), first -> new RowsWithLabel(new ArrayList<>(1), new HashSet<>(2)));
        label.searches.add(new RowSearch(row, listener));
        keysSuffice = false;
        return label::isCommon;
    }

    /**
     * Reads the log up to a seq, and returns the seq of the last erasure, or 0. If nothing is watched, it reads
     * nothing.
     */
    long read(LogReader log, long lastSeq) {
        if (watchlists.isEmpty()) {
            return 0;
        }
        long baseSeq = log.baseSeq();
        if (baseSeq > 0) {
            readBase(log.directory(), baseSeq);
        }
        keysSuffice &= keys.size() <= MOST_FILTERED_KEYS;
        try (History.TransactionReader history =
                new History(log).after(baseSeq).onlyForAny(keysSuffice ? keys : List.of())) {
            history.readTo(lastSeq, transaction -> {
                for (Event event : transaction.events()) {
                    lastErasureSeq = event.kind() == Event.Kind.ERASURE ? transaction.seq() : lastErasureSeq;
                    see(event);
                }
                if (!touched.isEmpty()) {
                    EditMark edit = EditMark.of(transaction);
                    tell(transaction.seq(), edit == null || edit.whole());
                }
                if (!keysSuffice) {
                    history.onlyFor(null);
                }
            });
        }
        return lastErasureSeq;
    }

    private void readBase(StoreDirectory directory, long baseSeq) {
        try (Base.Reader base = new Base.Reader(directory, baseSeq)) {
            for (Event event = base.nextEvent(); event != null; event = base.nextEvent()) {
                see(event);
            }
        } catch (IOException e) {
            throw new StoreIoException("read " + directory.archive(), e);
        }
        tell(baseSeq, false);
    }

    private void tell(long seq, boolean showsAllBefore) {
        for (WatchedRecord record : touched) {
            if (!Arrays.equals(record.value, record.next)) {
                long version = record.keptVersion != 0 ? record.keptVersion : seq;
                PastChange change =
                        new PastChange(seq, version, record.value, record.next, record.cause, showsAllBefore);
                record.listeners.forEach(listener -> listener.accept(change));
                record.value = record.next;
            }
        }
        touched.clear();
    }

    private void see(Event event) {
        if (event.kind() != Event.Kind.PUT && event.kind() != Event.Kind.DELETE) {
            return;
        }
        if (event.collection().equals(Event.LAYOUT)) {
            Watchlist reshaped = event.kind() == Event.Kind.PUT ? watchlists.get(event.key()) : null;
            if (reshaped != null) {
                boolean sameKeys =
                        Objects.equals(Shape.decode(Json.of(event.value())).keyField(), reshaped.keyField);
                reshaped.renamed = sameKeys ? null : requireNonNullElse(reshaped.renamed, new HashMap<>());
                keysSuffice &= sameKeys;
            }
            return;
        }
        Watchlist own = watchlists.get(event.collection());
        if (own != null) {
            own.logged(event);
        }
        for (Watchlist inner : inside.getOrDefault(event.collection(), Map.of()).getOrDefault(event.key(), List.of())) {
            byte[] value = event.kind() == Event.Kind.PUT ? Spelling.compactOf(event.value()) : null;
            if (value != null || event.kind() == Event.Kind.DELETE) {
                inner.replaceAll(
                        descend(
                                RecordFields.tree(value),
                                Pointer.child(event.collection(), event.key()),
                                inner.pointer),
                        event);
            }
        }
    }

    private @Nullable Json descend(@Nullable Json value, String from, String to) {
        Json found = value;
        String reached = from;
        for (String segment : Pointer.parse(to.substring(from.length())).segments()) {
            found = itemsOf(found, reached).get(segment);
            reached = Pointer.child(reached, segment);
        }
        return found;
    }

    /** Returns a container's items under the keys that they would have as a collection. */
    private Map<String, Json> itemsOf(@Nullable Json container, String pointer) {
        if (container == null || !container.isArray()) {
            return container != null && container.isObject() ? container.members() : Map.of();
        }
        String keyField = keyFieldOf(pointer);
        Map<String, Json> items = new HashMap<>();
        for (int i = 0; i < container.elements().size(); i++) {
            Json item = container.elements().get(i);
            String key = keyField == null ? Integer.toString(i) : KeyField.read(item.toBytes(), 0, keyField);
            if (key != null) {
                items.put(key, item);
            }
        }
        return items;
    }

    private @Nullable String keyFieldOf(String pointer) {
        Shape shape = layout.shape(pointer);
        return shape == null ? null : shape.keyField();
    }

    private Watchlist watchlist(String pointer) {
        return watchlists.computeIfAbsent(pointer, first -> {
            Watchlist list = new Watchlist(pointer);
            // A hidden collection lies inside no record.
            Pointer start = pointer.startsWith("/") ? Pointer.parse(pointer) : Pointer.ROOT;
            for (Pointer step = start; !step.isRoot(); step = step.parent()) {
                inside.computeIfAbsent(step.parent().text(), parent -> new HashMap<>())
                        .computeIfAbsent(step.last(), key -> new ArrayList<>())
                        .add(list);
                keys.add(step.last());
            }
            return list;
        });
    }

    /**
     * Returns a row's first text, or the whole row if it has none. Rows that resemble each other mostly share this, so
     * it serves to look them up.
     */
    private static String label(byte[] row) {
        return ValueHeuristics.texts(row).stream().findFirst().orElseGet(() -> new String(row, UTF_8));
    }
}
