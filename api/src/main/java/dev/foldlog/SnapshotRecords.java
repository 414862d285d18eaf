package dev.foldlog;

import dev.foldlog.internal.api.typed.RecordCodec;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.state.View;
import org.jspecify.annotations.Nullable;

/** A collection at one seq. */
final class SnapshotRecords<T> extends RecordView<T> {
    private final View view;

    SnapshotRecords(View view, Pointer collection, RecordCodec<T> codec) {
        super(collection, codec);
        this.view = view;
    }

    @Override
    Document reading(@Nullable String key) {
        return new Document(view);
    }
}
