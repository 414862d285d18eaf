package dev.foldlog;

import dev.foldlog.internal.document.Document;
import dev.foldlog.internal.json.Pointer;
import dev.foldlog.internal.state.View;
import dev.foldlog.internal.typed.RecordCodec;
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
