package dev.foldlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.api.typed.RecordCodec;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.projector.diff.Diff;
import dev.foldlog.internal.projector.diff.Suspects;
import dev.foldlog.internal.projector.document.FileText;
import dev.foldlog.internal.projector.order.Order;
import dev.foldlog.internal.projector.state.View;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import tools.jackson.core.type.TypeReference;

/** The whole store at one seq. It never changes, holds no lock, and needs no closing. */
public final class Snapshot {
    private final View view;
    private final StoreReader reader;
    private final StoreOptions options;

    Snapshot(View view, StoreReader reader, StoreOptions options) {
        this.view = view;
        this.reader = reader;
        this.options = options;
    }

    /** Returns the seq of the last transaction that this snapshot includes. */
    public long seq() {
        return view.seq();
    }

    /** Returns a collection; see {@link Store#collection(String, Class)}. */
    public <T> RecordView<T> collection(String name, Class<T> type) {
        return new SnapshotRecords<>(view, Pointer.ofCollection(name), options.codec(type));
    }

    /** Returns a collection through a mapper of your own. */
    public <T> RecordView<T> collection(String name, Codec<T> codec) {
        return new SnapshotRecords<>(view, Pointer.ofCollection(name), options.codec(codec));
    }

    /** Returns a collection of a generic type. */
    public <T> RecordView<T> collection(String name, TypeReference<T> type) {
        return new SnapshotRecords<>(view, Pointer.ofCollection(name), options.codec(type));
    }

    /** Writes the document exactly as the store's file would hold it, in the same format and layout. */
    public void export(OutputStream out) throws IOException {
        FileText.write(view, out);
    }

    /** Writes the document as JSON or as TDL, whatever the format of the store's file. */
    public void export(OutputStream out, FileFormat format) throws IOException {
        FileText.write(view, format.internal(), out);
    }

    /** Returns the format of the store's file. */
    public FileFormat format() {
        return FileFormat.of(view.layout().envelope().format());
    }

    /**
     * Returns the names of the collections: the top level, and each object or array that has been written to as a
     * collection.
     */
    public List<String> collectionNames() {
        return Inspection.pointers(view).map(Pointer::collectionName).toList();
    }

    /** Describes the collections of {@link #collectionNames}. */
    public List<Status.CollectionInfo> collections() {
        return Inspection.collections(view);
    }

    /**
     * Lists the records of one of the {@link #collectionNames}, for browsing. A record's value is its JSON, or nothing
     * if the record is itself a collection. Such nested collections are not read, so their size adds no cost.
     */
    public Stream<Versioned<Optional<String>>> outline(String collection, String keyPrefix) {
        String pointer = Pointer.ofCollection(collection).text();
        return RecordView.streamOf(Order.records(view, pointer).iterator())
                .filter(entry -> entry.key().startsWith(keyPrefix))
                .map(entry -> new Versioned<>(
                        entry.key(),
                        Optional.ofNullable(Spelling.compactOf(entry.value())).map(json -> new String(json, UTF_8)),
                        entry.version()));
    }

    /** Like {@link WorkQueue#status}, for the items as they are in this snapshot. */
    public QueueStatus queueStatus(String collection) {
        return Queues.status(reader, view, Pointer.ofCollection(collection));
    }

    /** Like {@link WorkQueue#dead}, for the items as they are in this snapshot, with their values as raw JSON. */
    public List<DeadItem<byte[]>> deadItems(String collection) {
        return Queues.dead(reader, view, Pointer.ofCollection(collection), RecordCodec.RAW);
    }

    /**
     * Passes on each difference between this snapshot and another. The first argument of {@code action} is the
     * difference's path with records' keys in place of array indexes, for showing to people.
     */
    public void diffTo(Snapshot other, BiConsumer<String, Difference> action) {
        Suspects suspects = reader.equals(other.reader) ? Suspects.between(view, other.view) : Suspects.ALL;
        Diff.between(view, other.view, suspects, step -> action.accept(step.place(), Difference.of(step)));
    }
}
