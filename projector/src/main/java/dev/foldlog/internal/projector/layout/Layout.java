package dev.foldlog.internal.projector.layout;

import dev.foldlog.error.DamagedException;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.style.Envelope;
import dev.foldlog.internal.format.style.Format;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.hidden.Hidden;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The records of the hidden collection {@code $layout} at one version, each parsed when first asked for.
 *
 * <pre>
 * "document"      the {@link Envelope}
 * POINTER         the {@link Shape} of the collection there
 * "key:"POINTER   the key field that a collection gets once it exists
 * "ready:"POINTER   what makes an item of that queue ready
 * </pre>
 */
public final class Layout {
    private static final String ENVELOPE = "document";
    private static final String KEY_FIELD = "key:";
    private static final String READY = "ready:";

    /** After this many calls of {@link #isCollection}, it is cheaper to read the whole layout once. */
    private static final int QUESTIONS_BEFORE_READING_ALL = 500;

    private final long version;
    private final RecordSource records;
    private final Parsed parsed;

    /** Where a layout finds its records. */
    public interface RecordSource {
        @Nullable
        Entry get(String collection, String key);

        Iterable<Entry> all(String collection);
    }

    /**
     * What has been parsed of one version of the layout. It is shared by every {@code Layout} of that version, and
     * threads that race to fill it only repeat the work.
     */
    private static final class Parsed {
        final Map<String, Shape> shapes = new ConcurrentHashMap<>();
        final Map<String, Optional<String>> rules = new ConcurrentHashMap<>();
        final Set<String> textKeyed = ConcurrentHashMap.newKeySet();
        int questions;

        @Nullable
        Envelope envelope;

        volatile @Nullable Map<String, Set<String>> keysOfCollections;
    }

    public Layout(long version, RecordSource records) {
        this(version, records, new Parsed());
    }

    private Layout(long version, RecordSource records, Parsed parsed) {
        this.version = version;
        this.records = records;
        this.parsed = parsed;
    }

    /** Returns a layout that shares what this one has parsed, but reads the rest from {@code otherRecords}. */
    public Layout readingFrom(RecordSource otherRecords) {
        return new Layout(version, otherRecords, parsed);
    }

    /** Returns whether a record of the collection at {@code pointer} is a collection itself. */
    public boolean isCollection(String pointer, String key) {
        Map<String, Set<String>> known = parsed.keysOfCollections;
        if (known == null) {
            if (parsed.questions++ < QUESTIONS_BEFORE_READING_ALL) {
                return shape(Pointer.child(pointer, key)) != null;
            }
            known = new HashMap<>();
            for (Entry entry : records.all(Event.LAYOUT)) {
                if (entry.key().startsWith("/")) {
                    Pointer child = Pointer.parse(entry.key());
                    known.computeIfAbsent(child.parent().text(), parent -> new HashSet<>())
                            .add(child.last());
                }
            }
            parsed.keysOfCollections = known;
        }
        Set<String> keys = known.get(pointer);
        return keys != null && keys.contains(key);
    }

    /**
     * Returns whether a collection exists at a path, and the path goes through no array by index. The log then knows
     * the collection by that very path.
     */
    public boolean isPlainCollection(Pointer collection) {
        if (shape(collection.text()) == null) {
            return false;
        }
        if (collection.mayHoldIndex()) {
            for (Pointer step = collection; !step.isRoot(); step = step.parent()) {
                if (Pointer.index(step.last()) >= 0
                        && requireShape(step.parent().text()).isArray()) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Returns the seq that last changed the layout. */
    public long version() {
        return version;
    }

    /** Returns the shape of a collection, or null if the value there is missing or has not been split into one. */
    public @Nullable Shape shape(String pointer) {
        Shape shape = parsed.shapes.get(pointer);
        if (shape == null) {
            Entry entry = records.get(Event.LAYOUT, pointer);
            if (entry != null) {
                shape = Shape.decode(Json.of(entry.value()));
                parsed.shapes.put(pointer, shape);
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
        Envelope envelope = parsed.envelope;
        if (envelope == null) {
            Entry entry = records.get(Event.LAYOUT, ENVELOPE);
            if (entry == null) {
                throw new DamagedException("the log has no layout for its file");
            }
            envelope = Envelope.decode(Json.of(entry.value()));
            parsed.envelope = envelope;
        }
        return envelope;
    }

    public boolean isTdl() {
        return envelope().format() == Format.TDL;
    }

    /** Returns the key field that a collection is to get when it is created, or null if none was named. */
    public @Nullable String plannedKeyField(String pointer) {
        return text(KEY_FIELD + pointer);
    }

    private @Nullable String text(String key) {
        Entry entry = records.get(Event.LAYOUT, key);
        return entry == null ? null : Json.of(entry.value()).text();
    }

    /**
     * Returns the rule that says when an item of a queue is ready, {@code FIELD=VALUE}, or null. It is kept in the
     * layout because a put must know of it: with a rule, the put can no longer be made without reading state.
     */
    public @Nullable String readinessRule(String pointer) {
        Optional<String> rule = parsed.rules.get(pointer);
        if (rule == null) {
            rule = Optional.ofNullable(text(READY + pointer));
            parsed.rules.put(pointer, rule);
        }
        return rule.orElse(null);
    }

    /**
     * Returns the pointers of the arrays whose keys were last seen to be text rather than numbers. This is a cache that
     * writers add to and remove from, so that they need not examine an array for each generated key.
     */
    public Set<String> textKeyed() {
        return parsed.textKeyed;
    }

    public static Event setReadinessRule(Cause cause, String pointer, String rule) {
        return rule.isEmpty()
                ? Event.delete(cause, Event.LAYOUT, READY + pointer)
                : Hidden.LAYOUT.put(cause, READY + pointer, Json.string(rule));
    }

    public static boolean isPointer(String layoutKey) {
        return layoutKey.isEmpty() || layoutKey.startsWith("/");
    }

    /** Returns a key of the layout without the prefix, if any, that stands before its pointer. */
    public static String pointerIn(String layoutKey) {
        return layoutKey.startsWith(KEY_FIELD) || layoutKey.startsWith(READY)
                ? layoutKey.substring(layoutKey.indexOf(':') + 1)
                : layoutKey;
    }

    public static Event setShape(Cause cause, String pointer, Shape shape) {
        return Hidden.LAYOUT.put(cause, pointer, shape.encode());
    }

    public static Event dropShape(Cause cause, String pointer) {
        return Event.delete(cause, Event.LAYOUT, pointer);
    }

    public static Event setEnvelope(Cause cause, Envelope envelope) {
        return Hidden.LAYOUT.put(cause, ENVELOPE, envelope.encode());
    }

    public static Event planKeyField(Cause cause, String pointer, String field) {
        return Hidden.LAYOUT.put(cause, KEY_FIELD + pointer, Json.string(field));
    }
}
