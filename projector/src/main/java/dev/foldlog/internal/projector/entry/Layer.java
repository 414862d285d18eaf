package dev.foldlog.internal.projector.entry;

import java.util.Iterator;
import java.util.Set;

/** What a range of transactions did to the records. State is a stack of layers, in which the newer hide the older. */
public interface Layer {

    /** Returns the entries from a position on, in order, deleted ones among them. */
    Iterator<Entry> scan(String collection, long fromPosition);

    /** Returns the last seq in this layer that changed the collection, or 0. */
    long changedAt(String collection);

    /** Returns how many records this layer added to the collection, less those that it deleted. */
    long growth(String collection);

    Set<String> collections();

    /** Returns an upper bound on the number of entries, for sizing a checkpoint's hash table. */
    long entryCount();

    long sizeBytes();
}
