package dev.foldlog.internal.writer.edit;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.format.tdl.TdlRecord;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.adopt.AdoptOptions;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.document.IndexPath;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.layout.KeyField;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.layout.Shape;
import dev.foldlog.internal.projector.order.Place;
import dev.foldlog.internal.projector.state.View;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A document that can be written to. Each write becomes events in a private draft, which later reads see. Nothing
 * reaches the log until the caller takes those {@link #events}. Not thread-safe.
 */
public final class DocumentEditor extends Document {
    private boolean written;

    /** What a write may do to the collections inside the record that it changes. */
    public enum Reach {
        /** The write replaces the record unseen, so it is refused if a collection inside holds records. */
        NONE,
        /**
         * The write may change the records of those collections, but may not remove a collection that holds records.
         */
        EDIT,
        /** The write may replace or remove them, whatever they hold. */
        FORCE
    }

    public DocumentEditor(View base) {
        super(base);
    }

    /**
     * Returns the events to log. There are none if nothing was written, even if a read split a value into a collection
     * in the draft, because a split alone does not change the document.
     */
    public List<Event> events() {
        return written ? draft().events() : List.of();
    }

    /** Adds an event without checking it against the layout. This is mainly for hidden collections. */
    public void add(Event event) {
        draft().add(event);
        written = true;
    }

    /** Stores a record's value with other white space or escapes. The record keeps its version. */
    public void respell(Cause cause, String pointer, String key, byte[] spelled) {
        long version = requireNonNull(view().get(pointer, key)).version();
        add(draft().keeping(Event.put(cause, pointer, key, spelled), version));
    }

    public void put(Cause cause, Pointer collection, String key, byte[] value, Reach reach) {
        String pointer = create(collection);
        String keyField = view().layout().requireShape(pointer).keyField();
        byte[] complete;
        if (view().layout().isTdl()) {
            Entry old = stored(pointer, key);
            byte[] oldValue = old == null ? null : readable(pointer, old).value();
            complete = TdlRules.admit(collection.last(), keyField, key, value, oldValue);
        } else {
            complete = keyField == null
                    ? value
                    : KeyField.agree(value, key, keyField, () -> KeyCounter.hasNumberIds(this, pointer, key, keyField));
        }
        new RecordWriter(draft(), cause, reach).put(pointer, storedKey(pointer, key), complete);
        KeyCounter.noteKey(view().layout(), pointer, key);
        IndexPath path = IndexPath.of(view(), collection, pointer);
        if (path != null) {
            path.noteWrite(cause, draft());
        }
        written = true;
    }

    /** Adds a record under a key from the collection's counter, and returns that key. */
    public String append(Cause cause, Pointer collection, byte[] value) {
        String key = nextKey(cause, collection);
        put(cause, collection, key, value, Reach.NONE);
        return key;
    }

    /** Takes a key from the collection's counter. */
    public String nextKey(Cause cause, Pointer collection) {
        return KeyCounter.take(draft(), cause, create(collection), null);
    }

    /**
     * Takes the next key of an array from its counter, spelled like the ids that the array has. Returns null for an
     * object, and for an array whose ids are text, since those have no counter.
     */
    public @Nullable String nextCountedKey(Cause cause, String pointer) {
        Layout layout = view().layout();
        Shape shape = layout.requireShape(pointer);
        if (!shape.isArray() || layout.textKeyed().contains(pointer)) {
            return null;
        }
        String keyField = shape.keyField();
        Json like = keyField == null ? null : KeyCounter.countedId(this, pointer, keyField);
        if (keyField != null && like == null) {
            layout.textKeyed().add(pointer);
            return null;
        }
        return KeyCounter.take(draft(), cause, pointer, like);
    }

    /** Keeps the counter from giving out a record's key again. Call this before you {@link #add} its deletion. */
    public void retireKey(Cause cause, String pointer, String key) {
        KeyCounter.retire(draft(), cause, pointer, key);
    }

    /** Like {@link #find}, but creates the collection if it is missing. */
    public String create(Pointer collection) {
        return requireNonNull(resolve(collection, this::makeMissing));
    }

    /** Returns the seq that the writes would get. */
    public long nextSeq() {
        return base().seq() + 1;
    }

    /** Moves records so that all the records of these collections stand in the given order. */
    public void arrange(List<String> pointers, List<Placer.Name> order) {
        Placer.arrange(draft(), this::add, pointers, order);
    }

    /** Gives a record another place in the file. */
    public void move(String pointer, String key, Place place) {
        Placer.move(draft(), this::add, pointer, key, place);
    }

    /** Deletes a record, and returns whether there was one. */
    public boolean delete(Cause cause, Pointer collection, String key, Reach reach) {
        String pointer = find(collection);
        if (pointer == null || stored(pointer, key) == null) {
            return false;
        }
        new RecordWriter(draft(), cause, reach).delete(pointer, storedKey(pointer, key));
        written = true;
        return true;
    }

    /**
     * Makes the whole document equal to {@code container}, which must be an object or an array as the document is.
     * Records that are already equal are not written.
     */
    public void replaceAll(Cause cause, byte[] container) {
        if (view().layout().isTdl()) {
            Json.of(container).members().keySet().forEach(tag -> create(Pointer.parse(Pointer.child("", tag))));
        }
        new RecordWriter(draft(), cause, Reach.FORCE)
                .replaceRecords("", view().layout().requireShape(""), container);
        written = true;
    }

    /** Keys an array by another field. If the array does not exist yet, the field applies once it is created. */
    public void rekey(Pointer collection, String field, AdoptOptions.Duplicates duplicates) {
        String pointer = find(collection);
        if (pointer == null) {
            if (!field.equals(view().layout().plannedKeyField(collection.text()))) {
                add(Layout.planKeyField(Cause.REKEY, collection.text(), field));
            }
            return;
        }
        if (!field.equals(view().layout().requireShape(pointer).keyField())) {
            Rekeying.apply(draft(), pointer, field, duplicates);
            written = true;
        }
    }

    private void makeMissing(String pointer, String key) {
        Shape parent = view().layout().requireShape(pointer);
        if (parent.isArray()) {
            throw new NotFoundException(Pointer.describe(pointer) + " has no item " + JsonText.quoted(key));
        }
        String child = Pointer.child(pointer, key);
        boolean tdl = view().layout().isTdl();
        String planned = view().layout().plannedKeyField(child);
        String keyField = planned == null && tdl ? TdlRecord.defaultKey(key) : planned;
        boolean array = tdl || keyField != null;
        draft().add(Event.put(Cause.CREATE, pointer, key, Spelling.COLLECTION.encode()));
        Shape.Container kind = array ? Shape.Container.ARRAY : Shape.Container.OBJECT;
        Shape shape = new Shape(kind, keyField, null, parent.style().nested(array));
        draft().add(Layout.setShape(Cause.CREATE, child, shape));
    }
}
