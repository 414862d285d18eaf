package dev.foldlog;

import dev.foldlog.internal.api.typed.RecordCodec;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.entry.Entry;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** The records of one collection, for reading. They come in the order that the file has. */
public abstract sealed class RecordView<T> permits Records, SnapshotRecords, TransactionRecords {
    final Pointer collection;
    final RecordCodec<T> codec;

    RecordView(Pointer collection, RecordCodec<T> codec) {
        this.collection = collection;
        this.codec = codec;
    }

    /** Returns the document in which to read one key, or with null, the whole collection. */
    abstract Document reading(@Nullable String key);

    /** Returns a record's value. */
    public Optional<T> get(String key) {
        return getVersioned(key).map(Versioned::value);
    }

    /** Returns a record with its version, which a conditional write can name. */
    public Optional<Versioned<T>> getVersioned(String key) {
        return Optional.ofNullable(reading(key).get(collection, key)).map(this::decode);
    }

    /** Returns whether there is such a record. */
    public boolean contains(String key) {
        return reading(key).version(collection, key) > 0;
    }

    /** Returns the records as they are at this call. They are read as the stream is, so it need not fit in memory. */
    public Stream<Versioned<T>> stream() {
        Iterator<Entry> entries = reading(null).list(collection);
        return StreamSupport.stream(
                        Spliterators.spliteratorUnknownSize(entries, Spliterator.ORDERED | Spliterator.NONNULL), false)
                .map(this::decode);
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
