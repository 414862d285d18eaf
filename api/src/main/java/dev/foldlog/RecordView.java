package dev.foldlog;

import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.api.typed.RecordCodec;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.writer.operation.Target;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** The records of one collection, for reading. They come in the order in which the file lists them. */
public abstract sealed class RecordView<T> permits Records, SnapshotRecords, TransactionRecords {
    final Pointer collection;
    final RecordCodec<T> codec;

    RecordView(Pointer collection, RecordCodec<T> codec) {
        this.collection = collection;
        this.codec = codec;
    }

    /** Returns the document to read from. {@code key} is the key about to be read, or null for the whole collection. */
    abstract Document reading(@Nullable String key);

    /** Returns a record's value. */
    public Optional<T> get(String key) {
        return getVersioned(key).map(Versioned::value);
    }

    /** Returns a record with its version, which a conditional write can name. */
    public Optional<Versioned<T>> getVersioned(String key) {
        return Optional.ofNullable(reading(key).get(collection, key)).map(this::decode);
    }

    /**
     * Returns a record that must exist.
     *
     * @throws NotFoundException if it does not
     */
    public Versioned<T> require(String key) {
        Entry entry = reading(key).get(collection, Limits.checkText("the key", key));
        if (entry == null) {
            throw new Target(collection, key).notFound();
        }
        return decode(entry);
    }

    /**
     * Returns whether a conditional write that names this version would go ahead. This differs from comparing versions,
     * because one value can have two: a reader that sees an outside edit before the log has it gets a digest of the
     * value as the version, in place of a seq.
     */
    public boolean isAt(String key, long version) {
        return reading(key).isAt(collection, key, version);
    }

    /** Returns whether the document has this collection, even if it is empty. */
    public boolean exists() {
        return reading(null).find(collection) != null;
    }

    /** Returns whether there is such a record. */
    public boolean contains(String key) {
        return reading(key).version(collection, key) > 0;
    }

    /**
     * Returns the records as they are at this call. The stream reads them lazily, so the collection need not fit in
     * memory.
     */
    public Stream<Versioned<T>> stream() {
        return stream(RecordQuery.all());
    }

    /** Like {@link #stream()}, for the records that a query selects. */
    public Stream<Versioned<T>> stream(RecordQuery query) {
        return streamOf(query.filter.apply(reading(null).list(collection))).map(this::decode);
    }

    static Stream<Entry> streamOf(Iterator<Entry> entries) {
        return StreamSupport.stream(
                Spliterators.spliteratorUnknownSize(entries, Spliterator.ORDERED | Spliterator.NONNULL), false);
    }

    /** Returns all the records. */
    public List<Versioned<T>> list() {
        return stream().toList();
    }

    /** Returns the number of records. */
    public long size() {
        return reading(null).size(collection);
    }

    private Versioned<T> decode(Entry entry) {
        return new Versioned<>(entry.key(), codec.decode(entry.key(), entry.value()), entry.version());
    }
}
