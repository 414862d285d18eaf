package dev.foldlog.internal.compactor.redact;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.tdl.TdlRecord;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.layout.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How each array was keyed over time. Every rekeying starts an era, in which the same key may mean another row. */
final class KeyEras {
    /** The moments from one rekeying to the next, both included. {@code keyField} is null for generated keys. */
    record Era(long from, long to, @Nullable String keyField) {
        boolean holdsAt(long at) {
            return from <= at && at <= to;
        }
    }

    private final Layout layout;

    /** For each array's pointer: the last shape that the array had in each era, under the first moment of that era. */
    private final Map<String, NavigableMap<Long, Shape>> shapes = new HashMap<>();

    KeyEras(Layout layout) {
        this.layout = layout;
    }

    void see(PastEvents.Logged logged) {
        Event event = logged.event();
        if (event.kind() == Event.Kind.PUT
                && event.collection().equals(Event.LAYOUT)
                && Layout.isPointer(event.key())) {
            Shape shape = Shape.decode(Json.of(event.value()));
            if (shape.isArray()) {
                NavigableMap<Long, Shape> eras = shapes.computeIfAbsent(event.key(), first -> new TreeMap<>());
                eras.put(eras.isEmpty() ? 0 : event.cause() == Cause.REKEY ? logged.at() : eras.lastKey(), shape);
            }
        }
    }

    /** Returns the eras of a collection between two moments, oldest first. There is at least one. */
    List<Era> of(String pointer, long from, long to) {
        NavigableMap<Long, Shape> known = shapes.get(pointer);
        if (known == null) {
            return List.of(new Era(from, to, keyField(pointer)));
        }
        List<Era> eras = new ArrayList<>();
        known.subMap(requireNonNull(known.floorKey(from)), true, to, true).forEach((start, shape) -> {
            Long next = known.higherKey(start);
            eras.add(new Era(Math.max(from, start), next == null ? to : Math.min(to, next - 1), shape.keyField()));
        });
        return eras;
    }

    Era at(String pointer, long moment) {
        return of(pointer, moment, moment).get(0);
    }

    boolean hasGeneratedKeys(String pointer, long moment) {
        return at(pointer, moment).keyField() == null && shapes.containsKey(pointer);
    }

    /**
     * Returns an array's key field. If the array is gone, this is the one that it had last. If it never existed, this
     * is the one that it would get.
     */
    @Nullable
    String keyField(String pointer) {
        NavigableMap<Long, Shape> known = shapes.get(pointer);
        Shape shape = layout.shape(pointer);
        shape = shape == null && known != null ? known.lastEntry().getValue() : shape;
        if (shape != null) {
            return shape.keyField();
        }
        String planned = layout.plannedKeyField(pointer);
        return planned != null
                ? planned
                : layout.isTdl() ? TdlRecord.defaultKey(Pointer.parse(pointer).last()) : "id";
    }
}
