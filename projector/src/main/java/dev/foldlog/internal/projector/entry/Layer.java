package dev.foldlog.internal.projector.entry;

import java.util.Iterator;
import java.util.Set;

/** What a range of transactions did to the records. State is a stack of runs, in which the newer hide the older. */
public interface Layer {

    /** Returns the entries from a position on, in order, deleted ones among them. */
    Iterator<Entry> scan(String collection, long fromPosition);

    /** Returns the last seq in this run that changed the collection, or 0. */
    long changedAt(String collection);

    /** Returns by how many records this run grew the collection. */
    long growth(String collection);

    Set<String> collections();

    /** Returns at least the number of entries. */
    long entryCount();

    long sizeBytes();
}
