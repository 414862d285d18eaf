package dev.foldlog.internal.document;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.entry.Entry;
import dev.foldlog.internal.entry.Lookahead;
import dev.foldlog.internal.json.Json;
import dev.foldlog.internal.json.JsonItems;
import dev.foldlog.internal.json.JsonText;
import dev.foldlog.internal.json.Pointer;
import dev.foldlog.internal.layout.Layout;
import dev.foldlog.internal.layout.Shape;
import dev.foldlog.internal.layout.Spelling;
import dev.foldlog.internal.order.Order;
import dev.foldlog.internal.order.Place;
import dev.foldlog.internal.order.Placer;
import dev.foldlog.internal.state.Changes;
import dev.foldlog.internal.state.Draft;
import dev.foldlog.internal.state.View;
import dev.foldlog.internal.tdl.TdlRecord;
import dev.foldlog.internal.transaction.Event;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A view as users see it: collections by their place in the document, and values as compact JSON. Writes, and the
 * splitting of a container that is addressed for the first time, go into a draft of its own. Not thread-safe.
 */
public final class Document {
    /** The operations that the history gives where a value becomes a collection, and where one is made from nothing. */
    public static final String SPLIT = Event.SPLIT;

    public static final String CREATE = "create";

    /** How many ids must be strings of digits before an array counts on in that way. A text may be one by chance. */
    private static final int SAMPLED_IDS = 16;

    private final View base;
    private @Nullable Draft draft;
    private boolean written;

    /** What a write may do to the collections inside the record that it changes. */
    public enum Reach {
        /** Nothing: it replaces the record without having looked at it. */
        NONE,
        /** Change their records, but not remove a collection that has some. */
        EDIT,
        FORCE
    }

    public Document(View base) {
        this.base = base;
    }

    static String describe(String pointer) {
        return pointer.isEmpty() ? "the top level" : JsonText.quoted(Pointer.collectionName(pointer));
    }

    /** Returns the words for a record in a message. */
    public static String describe(Pointer collection, String key) {
        return JsonText.quoted(key) + (collection.isRoot() ? "" : " in " + describe(collection.text()));
    }

    public View view() {
        return draft != null ? draft : base;
    }

    /** Returns the state without this document's own writes. */
    public View base() {
        return base;
    }

    /** Returns the events to log: none if nothing was written, since a split alone changes nothing. */
    public List<Event> events() {
        return written ? draft().events() : List.of();
    }

    /** Logs an event as it is. For hidden collections, which the document does not constrain. */
    public void add(Event event) {
        draft().add(event);
        written = true;
    }

    /** Stores a record's value in another spelling, which leaves its version as it is. */
    public void respell(String op, String pointer, String key, byte[] spelled) {
        long version = requireNonNull(view().get(pointer, key)).version();
        add(draft().keeping(Event.put(op, pointer, key, spelled), version));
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

    public void put(String op, Pointer collection, String key, byte[] value, Reach reach) {
        String pointer = create(collection);
        String keyField = view().layout().requireShape(pointer).keyField();
        byte[] complete;
        if (view().layout().isTdl()) {
            Entry old = stored(pointer, key);
            complete = TdlRules.admit(
                    collection.last(),
                    keyField,
                    key,
                    value,
                    old == null ? null : readable(pointer, old).value());
        } else {
            complete = keyField == null
                    ? value
                    : KeyField.agree(value, key, keyField, () -> hasNumericKeys(pointer, key, keyField));
        }
        new RecordWriter(draft(), op, reach).put(pointer, storedKey(pointer, key), complete);
        KeyField.noteKey(view().layout(), pointer, key);
        IndexPath path = IndexPath.of(view(), collection, pointer);
        if (path != null) {
            path.noteWrite(op, draft());
        }
        written = true;
    }

    /** Adds a record under a key from the collection's counter, and returns that key. */
    public String append(String op, Pointer collection, byte[] value) {
        String key = nextKey(op, collection);
        put(op, collection, key, value, Reach.NONE);
        return key;
    }

    /** Takes a key from the collection's counter. */
    public String nextKey(String op, Pointer collection) {
        return KeyCounter.take(draft(), op, create(collection), null);
    }

    /** Takes the next key of an array, spelled like its neighbours. Returns null where keys are text, and not counted. */
    public @Nullable String nextCountedKey(String op, String pointer) {
        Layout layout = view().layout();
        Shape shape = layout.requireShape(pointer);
        if (!shape.isArray() || layout.textKeyed().contains(pointer)) {
            return null;
        }
        String keyField = shape.keyField();
        Json like = keyField == null ? null : countedId(pointer, keyField);
        if (keyField != null && like == null) {
            layout.textKeyed().add(pointer);
            return null;
        }
        return KeyCounter.take(draft(), op, pointer, like);
    }

    /** Keeps the key of a record from being made again. For a caller that is about to {@link #add} its deletion. */
    public void retireKey(String op, String pointer, String key) {
        KeyCounter.retire(draft(), op, pointer, key);
    }

    /** Like {@link #find}, but makes a collection that is missing. */
    public String create(Pointer collection) {
        return requireNonNull(resolve(collection, true));
    }

    /** Returns the seq that the writes would get. */
    public long nextSeq() {
        return base.seq() + 1;
    }

    /** Brings all the records of some collections into one order. */
    public void arrange(List<String> pointers, List<Placer.Name> order) {
        Placer.arrange(draft(), this::add, pointers, order);
    }

    /** Gives a record another place in the file. */
    public void move(String pointer, String key, Place place) {
        Placer.move(draft(), this::add, pointer, key, place);
    }

    /** Returns the key that the log knows a record by. In TDL, several spellings can mean one. */
    public String storedKey(String pointer, String key) {
        Layout layout = view().layout();
        return layout.isTdl() ? TdlRecord.key(layout.requireShape(pointer).keyField(), key) : key;
    }

    private @Nullable Entry stored(String pointer, String key) {
        return view().get(pointer, storedKey(pointer, key));
    }

    /** Returns whether there was such a record. */
    public boolean delete(String op, Pointer collection, String key, Reach reach) {
        String pointer = find(collection);
        if (pointer == null || stored(pointer, key) == null) {
            return false;
        }
        new RecordWriter(draft(), op, reach).delete(pointer, storedKey(pointer, key));
        written = true;
        return true;
    }

    /** Makes the whole document equal to a container of its own kind, and leaves alone each record that is the same. */
    public void replaceAll(String op, byte[] container) {
        if (view().layout().isTdl()) {
            Json.of(container).members().keySet().forEach(tag -> resolve(Pointer.parse(Pointer.child("", tag)), true));
        }
        new RecordWriter(draft(), op, Reach.FORCE)
                .replaceRecords("", view().layout().requireShape(""), container);
        written = true;
    }

    /** Keys an array by another field. If it is missing, it is keyed so once it is created. */
    public void rekey(Pointer collection, String field, AdoptOptions.Duplicates duplicates) {
        String pointer = find(collection);
        if (pointer == null) {
            if (!field.equals(view().layout().plannedKeyField(collection.text()))) {
                add(Layout.planKeyField("rekey", collection.text(), field));
            }
            return;
        }
        Shape shape = view().layout().requireShape(pointer);
        if (view().layout().isTdl() && !field.equals(shape.keyField())) {
            TdlRules.rekey(draft(), pointer, field, duplicates);
            written = true;
        } else if (!field.equals(shape.keyField())) {
            byte[] text = JsonRenderer.spelledCollection(view(), pointer);
            new RecordWriter(draft(), "rekey", Reach.FORCE).drop(pointer);
            new Splitter(
                            describe(pointer),
                            text,
                            new AdoptOptions(Map.of(pointer, field), duplicates),
                            "rekey",
                            this::add)
                    .split(pointer, 0, text.length, shape.style(), null);
        }
    }

    /** Returns the name under which the log knows a collection, or null if it is missing. */
    public @Nullable String find(Pointer collection) {
        return resolve(collection, false);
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
    private @Nullable String resolve(Pointer collection, boolean create) {
        if (view().layout().isTdl()) {
            TdlRules.requireTag(collection);
        }
        if (view().layout().isPlainCollection(collection)) {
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
                } else if (!create) {
                    return null;
                } else if (shape.isArray()) {
                    throw new NotFoundException(describe(pointer) + " has no item " + JsonText.quoted(segment));
                } else {
                    create(pointer, shape, segment);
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
                SPLIT,
                pointer,
                entry.key(),
                Spelling.decode(entry.value()).asCollection().encode()));
        new Splitter("the value of " + describe(child), text, options, SPLIT, moves)
                .split(child, 0, text.length, shape.style().nested(text[0] == '['), shape.keyField());
    }

    /** The parts of a value have its version. A digest would not fit them, so there each has its own. */
    private static long versionOfPart(Event part, long version) {
        byte[] value = ContentVersion.isOne(version) && !part.hidden() ? Spelling.compactOf(part.value()) : null;
        return value == null ? version : ContentVersion.of(value);
    }

    private void create(String pointer, Shape parent, String key) {
        String child = Pointer.child(pointer, key);
        boolean tdl = view().layout().isTdl();
        String planned = view().layout().plannedKeyField(child);
        String keyField = planned == null && tdl ? TdlRecord.defaultKey(key) : planned;
        boolean array = tdl || keyField != null;
        draft().add(Event.put(CREATE, pointer, key, Spelling.COLLECTION.encode()));
        draft().add(Layout.setShape(
                CREATE,
                child,
                new Shape(
                        array ? Shape.Kind.ARRAY : Shape.Kind.OBJECT,
                        keyField,
                        null,
                        parent.style().nested(array))));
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

    /** Looks at the record that is being replaced, or else at the first. */
    private boolean hasNumericKeys(String pointer, String key, String keyField) {
        Entry neighbour = view().get(pointer, key);
        if (neighbour == null) {
            Iterator<Entry> records = view().scan(pointer, 0);
            neighbour = records.hasNext() ? records.next() : null;
        }
        Json id = neighbour == null ? KeyCounter.sample(view(), pointer) : id(pointer, neighbour, keyField);
        return id != null && id.isNumber();
    }

    /** Returns an id of a keyed array if its ids are numbers, or strings of digits. */
    private @Nullable Json countedId(String pointer, String keyField) {
        Iterator<Entry> records = view().scan(pointer, 0);
        if (!records.hasNext()) {
            return KeyCounter.sample(view(), pointer);
        }
        Entry first = records.next();
        Json id = id(pointer, first, keyField);
        if (id != null && id.isNumber()) {
            return id;
        }
        boolean digits = KeyCounter.isCount(first.key());
        for (int seen = 1; digits && seen < SAMPLED_IDS && records.hasNext(); seen++) {
            digits = KeyCounter.isCount(records.next().key());
        }
        return digits ? id : null;
    }

    @Nullable
    Json id(String pointer, Entry stored, String keyField) {
        return JsonItems.member(readable(pointer, stored).value(), 0, keyField);
    }

    private Draft draft() {
        if (draft == null) {
            draft = new Draft(base);
        }
        return draft;
    }
}
