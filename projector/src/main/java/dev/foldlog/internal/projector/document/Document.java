package dev.foldlog.internal.projector.document;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.advice.Advice;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonItems;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.format.tdl.TdlRecord;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.adopt.AdoptOptions;
import dev.foldlog.internal.projector.adopt.Splitter;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.entry.Lookahead;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.layout.Shape;
import dev.foldlog.internal.projector.order.Order;
import dev.foldlog.internal.projector.render.JsonRenderer;
import dev.foldlog.internal.projector.state.Changes;
import dev.foldlog.internal.projector.state.Draft;
import dev.foldlog.internal.projector.state.View;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a {@link View} as users see it: collections by their path in the document, and values as compact JSON. Not
 * thread-safe.
 *
 * <p>A path may lead into a value that the log still holds as one record. That value is then split into a collection,
 * in a private draft, so that reading it changes nothing in the store.
 */
public class Document {

    private final View base;
    private @Nullable Draft draft;

    /**
     * A record that was found.
     *
     * @param pointer the name under which the log knows the record's collection
     * @param path null unless the reader's path to that collection goes through an array by index
     */
    private record Located(
            String pointer, Entry stored, @Nullable IndexPath path) {}

    public Document(View base) {
        this.base = base;
    }

    /** Returns the state, with the splits and writes that this document has made. */
    public View view() {
        return draft != null ? draft : base;
    }

    /** Returns the view that this document was made from, without the splits and writes in its draft. */
    public View base() {
        return base;
    }

    /** Returns a record with its value as compact JSON, or null if there is none. */
    public @Nullable Entry get(Pointer collection, String key) {
        Located found = locate(collection, key);
        return found == null ? null : through(found.path, readable(found.pointer, found.stored));
    }

    /** Returns a record's version, or 0 if there is none. */
    public long version(Pointer collection, String key) {
        Located found = locate(collection, key);
        if (found == null) {
            return 0;
        }
        long own = version(found.pointer, found.stored);
        return found.path == null ? own : found.path.shown(own);
    }

    /**
     * Returns whether a record is at a version that a reader was given. That may be a {@link ContentVersion}, if the
     * reader saw an outside edit before the log did.
     */
    public boolean isAt(Pointer collection, String key, long version) {
        Located found = locate(collection, key);
        if (found == null) {
            return version == 0;
        }
        long own = version(found.pointer, found.stored);
        if (found.path != null) {
            return found.path.means(version, own) || found.path.means(version, contentVersion(found));
        }
        return own == version || (ContentVersion.isContentVersion(version) && contentVersion(found) == version);
    }

    private @Nullable Located locate(Pointer collection, String key) {
        // Most reads are of a JSON collection that the log knows by the very path asked for. There the key needs no
        // translation and the path holds no index, so one look at the layout is enough.
        Layout layout = view().layout();
        boolean direct = !layout.isTdl() && layout.isPlainCollection(collection);
        String pointer = direct ? collection.text() : find(collection);
        if (pointer == null) {
            return null;
        }
        Entry entry = direct ? view().get(pointer, key) : stored(pointer, key);
        return entry == null
                ? null
                : new Located(pointer, entry, direct ? null : IndexPath.of(view(), collection, pointer));
    }

    private long contentVersion(Located found) {
        return ContentVersion.of(readable(found.pointer, found.stored).value());
    }

    /** Returns a record with the version that a reader of an index path is given, or unchanged without a path. */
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
        // When an array's items move, an index leads to another item, and so to another collection. For a path that may
        // hold an index, any change in the whole document therefore counts.
        return lastChange(collection.mayHoldIndex() ? "" : pointer);
    }

    /** Returns the key under which the log knows a record. In TDL, several spellings of a list are the same key. */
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

    /** Like {@link #find}, but also returns null if the path goes through no array by index. */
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
        return !Spelling.isCollection(stored.value())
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

    /**
     * Returns the name under which the log knows a collection. A container on the way that is still held as one record
     * is split into a collection. Within an array, a segment of digits is an index, unless the pointer is
     * {@link Pointer#byKeys}, and any other segment is a key.
     *
     * @param makeMissing creates a missing collection, given its parent's pointer and its key. If this is null, a
     *     missing collection makes the result null.
     */
    protected final @Nullable String resolve(Pointer collection, @Nullable BiConsumer<String, String> makeMissing) {
        Layout layout = view().layout();
        if (layout.isTdl() && collection.segments().size() != 1) {
            throw new InvalidInputException(
                    "in TDL each tag is a collection, and nothing else is; name one, " + Advice.NAME_TAG);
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
                    Pointer.describe(child) + " is " + Json.of(text).kind() + ", so it cannot be a collection");
        }
        String keyField = text[0] == '[' ? view().layout().plannedKeyField(child) : null;
        AdoptOptions options =
                AdoptOptions.DEFAULT.withKeyFields(keyField == null ? Map.of() : Map.of(child, keyField));
        Changes moves = event -> draft().add(draft().keeping(event, versionOfPart(event, entry.version())));
        Spelling holder = Spelling.decode(entry.value()).asCollection();
        moves.add(Event.put(Cause.SPLIT, pointer, entry.key(), holder.encode()));
        new Splitter("the value of " + Pointer.describe(child), text, options, Cause.SPLIT, moves)
                .split(child, 0, text.length, shape.style().nested(text[0] == '['), shape.keyField());
    }

    /**
     * Returns the version of a record that a split makes, which is normally the version of the whole value. But a
     * {@link ContentVersion} is a digest of the whole and would not match a part, so then each part gets its own.
     */
    private static long versionOfPart(Event part, long version) {
        byte[] value =
                ContentVersion.isContentVersion(version) && !part.hidden() ? Spelling.compactOf(part.value()) : null;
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

    /** Returns the member of a record that holds its key, as it is spelled there, or null if there is none. */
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
