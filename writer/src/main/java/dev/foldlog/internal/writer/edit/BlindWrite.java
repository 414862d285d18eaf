package dev.foldlog.internal.writer.edit;

import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.format.json.JsonItems;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.layout.KeyField;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.layout.Shape;
import org.jspecify.annotations.Nullable;

/** Makes the event of a put or delete from the layout alone, in the cases where no stored record can affect it. */
public final class BlindWrite {
    private BlindWrite() {}

    /** Returns null if the put must be decided against state. */
    public static @Nullable Event put(Cause cause, Layout layout, Pointer collection, String key, byte[] value) {
        Shape shape = plainPlace(layout, collection, key);
        if (shape == null) {
            return null;
        }
        String keyField = shape.keyField();
        if (keyField == null) {
            // In an array without a key field, the key may be a row's id by mistake, and only the rows can tell.
            return shape.isArray() ? null : Event.put(cause, collection.text(), key, value);
        }
        KeyCounter.noteKey(layout, collection.text(), key);
        // The key has to be filled into the value, and only the other records show whether 7 is then 7 or "7".
        if (KeyField.couldBeNumber(key) && JsonItems.member(value, 0, keyField) == null) {
            return null;
        }
        byte[] complete = KeyField.agree(value, key, keyField, () -> false);
        Limits.checkRecord(complete.length);
        return Event.put(cause, collection.text(), key, complete);
    }

    /** Returns null if the delete must be decided against state. */
    public static @Nullable Event delete(Cause cause, Layout layout, Pointer collection, String key) {
        Shape shape = plainPlace(layout, collection, key);
        // In an array, state is needed to retire a numeric key, and to check that a key is not a row's id.
        return shape == null || (shape.isArray() && (shape.keyField() == null || KeyCounter.isCount(key)))
                ? null
                : Event.delete(cause, collection.text(), key);
    }

    /**
     * Returns the collection's shape, or null if a write here needs state: in TDL, in a queue with a readiness rule,
     * through an array index, to the member that is an item's key, or to a record that is itself a collection.
     */
    private static @Nullable Shape plainPlace(Layout layout, Pointer collection, String key) {
        Shape shape = layout.shape(collection.text());
        if (shape == null
                || layout.isTdl()
                || layout.readinessRule(collection.text()) != null
                || key.equals(shape.idMember())
                || layout.isCollection(collection.text(), key)) {
            return null;
        }
        return layout.isPlainCollection(collection) ? shape : null;
    }
}
