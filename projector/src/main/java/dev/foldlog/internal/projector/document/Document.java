package dev.foldlog.internal.projector.document;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonItems;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.format.tdl.TdlRecord;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.entry.Lookahead;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.layout.Shape;
import dev.foldlog.internal.projector.order.Order;
import dev.foldlog.internal.projector.state.Changes;
import dev.foldlog.internal.projector.state.Draft;
import dev.foldlog.internal.projector.state.View;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A view as users see it: collections by their place in the document, and values as compact JSON. Not thread-safe.
 *
 * <p>A path may lead into a value that the log still holds as one record. That value is then split into a collection, in a
 * private draft, so that reading it changes nothing in the store.
 */
public class Document {

    private final View base;
    private @Nullable Draft draft;

    public Document(View base) {
        this.base = base;
    }

    public static String describe(String pointer) {
        return pointer.isEmpty() ? "the top level" : JsonText.quoted(Pointer.collectionName(pointer));
    }

    

    public View view() {
        return draft != null ? draft : base;
    }

    /** Returns the state without this document's own writes. */
    public View base() {
        return base;
    }

    public @Nullable Entry get(Pointer collection, String key) {
        String pointer = find(collection);
        Entry entry = pointer == null ? null : stored(pointer, key);
        return pointer == null || entry == null
                ? null
                : through(IndexPath.of(view(), collection, pointer), readable(pointer, entry));
    }

    /** Returns a record's version, or 0 if there is none. */
    public long version(Pointer collection, String key) {
        String pointer = find(collection);
        Entry entry = pointer == null ? null : stored(pointer, key);
        if (pointer == null || entry == null) {
            return 0;
        }
        IndexPath path = IndexPath.of(view(), collection, pointer);
        return path == null ? version(pointer, entry) : path.shown(version(pointer, entry));
    }

    /**
     * Returns whether a record is at a version that a reader was given. That may be a {@link ContentVersion}, if the reader
     * saw an outside edit before the log did.
     */
    public boolean isAt(Pointer collection, String key, long version) {
        String pointer = find(collection);
        Entry entry = pointer == null ? null : stored(pointer, key);
        if (pointer == null || entry == null) {
            return version == 0;
        }
        IndexPath path = IndexPath.of(view(), collection, pointer);
        if (path != null) {
            return path.means(version, version(pointer, entry)) || path.means(version, contentVersion(pointer, entry));
        }
        return version(pointer, entry) == version
                || (ContentVersion.isOne(version) && contentVersion(pointer, entry) == version);
    }

    private long contentVersion(String pointer, Entry stored) {
        return ContentVersion.of(readable(pointer, stored).value());
    }

    private static Entry through(@Nullable IndexPath path, Entry entry) {
        return path == null
                ? entry
                : new Entry(entry.key(), entry.value(), path.shown(entry.version()), entry.position());
    }

    /** Returns the records in order. A missing collection has none. */
    public Iterator<Entry> list(Pointer collection) {
        String pointer = find(collection);
        if (pointer == null) {
            return Collections.emptyIterator();
        }
        IndexPath path = IndexPath.of(view(), collection, pointer);
        return Lookahead.map(
                Order.records(view(), pointer).iterator(), entry -> through(path, readable(pointer, entry)));
    }

    public long size(Pointer collection) {
        String pointer = find(collection);
        return pointer == null ? 0 : view().size(pointer);
    }

    /** Returns a number that changes whenever the collection's records do. */
    public long stamp(Pointer collection) {
        String pointer = find(collection);
        if (pointer == null) {
            return 0;
        }
        // Through an array the same path can come to mean another record, and so another collection.
        boolean byIndex = collection.segments().stream().anyMatch(segment -> Pointer.index(segment) >= 0);
        return lastChange(byIndex ? "" : pointer);
    }

    /** Returns the key that the log knows a record by. In TDL, several spellings can mean one. */
    public String storedKey(String pointer, String key) {
        Layout layout = view().layout();
        return layout.isTdl() ? TdlRecord.key(layout.requireShape(pointer).keyField(), key) : key;
    }

    protected final @Nullable Entry stored(String pointer, String key) {
        return view().get(pointer, storedKey(pointer, key));
    }

    /** Returns the name under which the log knows a collection, or null if it is missing. */
    public @Nullable String find(Pointer collection) {
        return resolve(collection, null);
    }

    /** Like {@link #find}, but null as well if the path holds no array index. */
    public @Nullable String findByIndex(Pointer collection) {
        String pointer = find(collection);
        return pointer == null || IndexPath.of(view(), collection, pointer) == null ? null : pointer;
    }

    /** Returns a stored record as users see it. */
    public Entry readable(String pointer, Entry stored) {
        if (Spelling.isPlain(stored.value())) {
            return stored;
        }
        byte[] compact = Spelling.compactOf(stored.value());
        byte[] value = compact != null ? compact : JsonRenderer.compact(view(), Pointer.child(pointer, stored.key()));
        return new Entry(stored.key(), value, version(pointer, stored), stored.position());
    }

    private long version(String pointer, Entry stored) {
        return Spelling.compactOf(stored.value()) != null
                ? stored.version()
                : Math.max(stored.version(), lastChange(Pointer.child(pointer, stored.key())));
    }

    /** Returns the last seq that changed the collection or any inside it. */
    private long lastChange(String pointer) {

        long last = Math.max(
                view().changedAt(pointer),
                requireNonNull(view().get(Event.LAYOUT, pointer)).version());
        for (String other : view().pointers()) {
            if (other.startsWith(pointer) && other.startsWith("/", pointer.length())) {
                last = Math.max(last, view().changedAt(other));
            }
        }
        return last;
    }

    /** Walks to a collection, splitting each container on the way. In an array, digits are an index and all else a key. */
    protected final @Nullable String resolve(Pointer collection, @Nullable BiConsumer<String, String> makeMissing) {
        Layout layout = view().layout();
        if (layout.isTdl() && collection.segments().size() != 1) {
            throw new InvalidInputException(
                    "in TDL each tag is a collection, and nothing else is; name one, as in -c INSTALLER");
        }
        if (layout.isPlainCollection(collection)) {
            return collection.text();
        }
        String pointer = "";
        for (String segment : collection.segments()) {
            Shape shape = view().layout().requireShape(pointer);
            String key = shape.isArray() && !collection.byKeys() && Pointer.index(segment) >= 0
                    ? keyAtIndex(pointer, Pointer.index(segment))
                    : segment;
            String child = key == null ? null : Pointer.child(pointer, key);
            if (child == null || view().layout().shape(child) == null) {
                Entry entry = key == null ? null : view().get(pointer, key);
                if (entry != null) {
                    split(pointer, shape, entry);
                } else if (makeMissing == null) {
                    return null;
                } else {
                    makeMissing.accept(pointer, segment);
                }
            }
            pointer = requireNonNull(child);
        }
        return pointer;
    }

    private void split(String pointer, Shape shape, Entry entry) {
        String child = Pointer.child(pointer, entry.key());
        byte[] text = JsonRenderer.spelledValue(view(), pointer, entry);
        if (!JsonText.isContainer(text[0])) {
            throw new InvalidInputException(
                    describe(child) + " is " + Json.of(text).kind() + ", so it cannot be a collection");
        }
        String keyField = text[0] == '[' ? view().layout().plannedKeyField(child) : null;
        AdoptOptions options = keyField == null
                ? AdoptOptions.DEFAULT
                : new AdoptOptions(Map.of(child, keyField), AdoptOptions.Duplicates.REFUSE);
        Changes moves = event -> draft().add(draft().keeping(event, versionOfPart(event, entry.version())));
        moves.add(Event.put(
                Cause.SPLIT,
                pointer,
                entry.key(),
                Spelling.decode(entry.value()).asCollection().encode()));
        new Splitter("the value of " + describe(child), text, options, Cause.SPLIT, moves)
                .split(child, 0, text.length, shape.style().nested(text[0] == '['), shape.keyField());
    }

    /** The parts of a value have its version. A digest would not fit them, so there each has its own. */
    private static long versionOfPart(Event part, long version) {
        byte[] value = ContentVersion.isOne(version) && !part.hidden() ? Spelling.compactOf(part.value()) : null;
        return value == null ? version : ContentVersion.of(value);
    }

    private @Nullable String keyAtIndex(String pointer, int index) {
        int skipped = 0;
        for (Entry entry : Order.records(view(), pointer)) {
            if (skipped++ == index) {
                return entry.key();
            }
        }
        return null;
    }

    public @Nullable Json id(String pointer, Entry stored, String keyField) {
        return JsonItems.member(readable(pointer, stored).value(), 0, keyField);
    }

    protected final Draft draft() {
        if (draft == null) {
            draft = new Draft(base);
        }
        return draft;
    }
}
