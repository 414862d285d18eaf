package dev.foldlog.internal.projector.state;

import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.projector.layout.Layout;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The records of every collection at one seq. A collection of the document is named by its JSON Pointer, and a
 * {@link Hidden} one by a name that starts with {@code $}.
 */
public interface View extends Layout.RecordSource {
    long seq();

    @Override
    @Nullable
    Entry get(String collection, String key);

    /** Returns the records from a position on, in order. */
    Iterator<Entry> scan(String collection, long fromPosition);

    /**
     * Returns the last seq that changed the collection, or 0. Splitting a record into a collection changes no value, so
     * it may or may not count, but it always counts as a change of the layout.
     */
    long changedAt(String collection);

    long size(String collection);

    Layout layout();

    /**
     * Returns the keys that the log has put or deleted after a seq, by collection. Returns null if that is not at hand,
     * or if this view is not simply a state of the log.
     */
    default @Nullable Map<String, Set<String>> writtenAfter(long seq) {
        return null;
    }

    /** Returns how many records of a collection come before a position. */
    default long countBefore(String collection, long position) {
        long count = 0;
        for (Iterator<Entry> records = scan(collection, 0);
                records.hasNext() && records.next().position() < position; ) {
            count++;
        }
        return count;
    }

    /** Returns the pointers of the collections that are published, in the order in which they were made. */
    default List<String> pointers() {
        List<String> pointers = new ArrayList<>();
        all(Event.LAYOUT).forEach(entry -> pointers.add(entry.key()));
        pointers.removeIf(key -> !Layout.isPointer(key));
        return pointers;
    }

    /** Returns the last seq that changed what is published, which includes the order of records. */
    default long publishedChange() {
        long last = changedAt(Event.LAYOUT);
        for (String pointer : pointers()) {
            last = Math.max(last, Math.max(changedAt(pointer), changedAt(Hidden.ORDER.forCollection(pointer))));
        }
        return last;
    }

    @Override
    default Iterable<Entry> all(String collection) {
        return () -> scan(collection, 0);
    }
}
