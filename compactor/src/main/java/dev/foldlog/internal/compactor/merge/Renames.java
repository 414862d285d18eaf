package dev.foldlog.internal.compactor.merge;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.compactor.rows.Rows;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.writer.edit.Placer;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds the records that a save lacks under their old key but has, unchanged, under a new one. Only a collection or a
 * record with a novel text counts, because a second program could have made any other content by itself.
 */
final class Renames {
    private static final int MOST_EXAMINED = 10_000;

    private Renames() {}

    static Set<Placer.Name> among(List<Placer.Name> missing, RowPairs pairs) {
        Set<ByteBuffer> added = new HashSet<>();
        for (int row = 0; row < pairs.count() && !missing.isEmpty() && added.size() < MOST_EXAMINED; row++) {
            Rows.Row read = pairs.position(row) == 0 && !pairs.unkeyable.get(row) ? pairs.read(row) : null;
            if (read != null && read.key() != null && !read.tooLarge()) {
                byte[] value = pairs.rows.value(pairs.offset(row));
                added.add(digest(RecordFields.without(pairs.keyField(read.pointer()), value)));
            }
        }
        Document document = new Document(pairs.shown);
        Set<Placer.Name> renamed = new HashSet<>();
        for (Placer.Name gone : missing.subList(0, added.isEmpty() ? 0 : Math.min(MOST_EXAMINED, missing.size()))) {
            Entry record = requireNonNull(pairs.shown.get(gone.pointer(), gone.key()));
            byte[] content = RecordFields.without(
                    pairs.keyField(gone.pointer()),
                    document.readable(gone.pointer(), record).value());
            boolean telling = Spelling.compactOf(record.value()) == null
                    || !ValueHeuristics.novelTexts(content).isEmpty();
            if (telling && content.length > 2 && added.contains(digest(content))) {
                renamed.add(gone);
            }
        }
        return renamed;
    }

    private static ByteBuffer digest(byte[] value) {
        return ByteBuffer.wrap(Digests.sha256().digest(value));
    }
}
