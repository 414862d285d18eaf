package dev.foldlog;

import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.document.FileText;
import dev.foldlog.internal.projector.state.View;
import java.io.IOException;
import java.io.OutputStream;
import tools.jackson.core.type.TypeReference;

/** The whole store at one seq. It never changes, holds no lock, and needs no closing. */
public final class Snapshot {
    private final View view;
    private final StoreOptions options;

    Snapshot(View view, StoreOptions options) {
        this.view = view;
        this.options = options;
    }

    /** Returns the last transaction that this shows. */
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

    /** Writes the document in the file's own bytes. */
    public void export(OutputStream out) throws IOException {
        FileText.write(view, out);
    }
}
