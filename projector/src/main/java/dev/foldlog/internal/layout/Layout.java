package dev.foldlog.internal.layout;

import dev.foldlog.error.DamagedException;
import dev.foldlog.internal.entry.Entry;
import dev.foldlog.internal.entry.Lookahead;
import dev.foldlog.internal.json.Json;
import dev.foldlog.internal.json.JsonText;
import dev.foldlog.internal.transaction.Event;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The records of the hidden collection {@code $layout} at one version, each parsed when first asked for.
 *
 * <pre>
 * "document"      the {@link Envelope}
 * POINTER         the {@link Shape} of the collection there
 * "key:"POINTER   the key field that a collection gets once it exists
 * </pre>
 */
public final class Layout {
    private static final String ENVELOPE = "document";
    private static final String KEY_FIELD = "key:";

    private final long version;
    private final Lookahead.NullableMapper<String, Entry> records;
    private final Map<String, Shape> shapes;

    public Layout(long version, Lookahead.NullableMapper<String, Entry> records) {
        this(version, records, new ConcurrentHashMap<>());
    }

    private Layout(long version, Lookahead.NullableMapper<String, Entry> records, Map<String, Shape> shapes) {
        this.version = version;
        this.records = records;
        this.shapes = shapes;
    }

    /** Returns the same layout, with another way to reach its records. */
    public Layout readingFrom(Lookahead.NullableMapper<String, Entry> otherRecords) {
        return new Layout(version, otherRecords, shapes);
    }

    /** Returns the seq that last changed the layout. */
    public long version() {
        return version;
    }

    /** Returns null if no collection has been made of what is at the pointer. */
    public @Nullable Shape shape(String pointer) {
        Shape shape = shapes.get(pointer);
        if (shape == null) {
            Entry entry = records.apply(pointer);
            if (entry != null) {
                shape = Shape.decode(Json.of(entry.value()));
                shapes.put(pointer, shape);
            }
        }
        return shape;
    }

    public Shape requireShape(String pointer) {
        Shape shape = shape(pointer);
        if (shape == null) {
            throw new DamagedException("the log has no layout for the collection " + JsonText.quoted(pointer));
        }
        return shape;
    }

    public Envelope envelope() {
        Entry entry = records.apply(ENVELOPE);
        if (entry == null) {
            throw new DamagedException("the log has no layout for its file");
        }
        return Envelope.decode(Json.of(entry.value()));
    }

    public @Nullable String plannedKeyField(String pointer) {
        Entry entry = records.apply(KEY_FIELD + pointer);
        return entry == null ? null : Json.of(entry.value()).text();
    }

    public static boolean isPointer(String layoutKey) {
        return layoutKey.isEmpty() || layoutKey.startsWith("/");
    }

    public static Event setShape(String op, String pointer, Shape shape) {
        return Event.put(op, Event.LAYOUT, pointer, shape.encode().toBytes());
    }

    public static Event dropShape(String op, String pointer) {
        return Event.delete(op, Event.LAYOUT, pointer);
    }

    public static Event setEnvelope(String op, Envelope envelope) {
        return Event.put(op, Event.LAYOUT, ENVELOPE, envelope.encode().toBytes());
    }

    public static Event planKeyField(String op, String pointer, String field) {
        return Event.put(
                op, Event.LAYOUT, KEY_FIELD + pointer, Json.string(field).toBytes());
    }
}
