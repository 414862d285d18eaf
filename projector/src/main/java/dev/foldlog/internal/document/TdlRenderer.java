package dev.foldlog.internal.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.bytes.ByteSink;
import dev.foldlog.internal.entry.Entry;
import dev.foldlog.internal.json.Json;
import dev.foldlog.internal.json.Pointer;
import dev.foldlog.internal.layout.Envelope;
import dev.foldlog.internal.layout.Spelling;
import dev.foldlog.internal.layout.ValueStyle;
import dev.foldlog.internal.state.View;
import dev.foldlog.internal.tdl.TdlRecord;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/** Writes a store as TDL. Records keep their order across tags, since all positions come from one log. */
final class TdlRenderer {
    private record Next(String tag, Entry entry, Iterator<Entry> rest) {}

    private TdlRenderer() {}

    static void file(View view, OutputStream stream) throws IOException {
        Envelope envelope = view.layout().envelope();
        ValueStyle style = view.layout().requireShape("").style().values();
        Queue<Next> next = new PriorityQueue<>(Comparator.comparingLong(head -> head.entry.position()));
        for (Entry tag : view.all("")) {
            offer(next, tag.key(), view.scan(Pointer.child("", tag.key()), 0));
        }
        ByteSink out = new ByteSink(1024).putUtf8(envelope.prefix());
        boolean first = true;
        for (Next head = next.poll(); head != null; head = next.poll(), first = false) {
            Spelling item = Spelling.decode(head.entry.value());
            if (!first) {
                out.put(requireNonNullElse(item.gap(), style.lineStart().getBytes(UTF_8)));
            } else if (envelope.blank() && envelope.prefix().contains("#")) {
                out.putAscii(style.lineStart()); // The last comment may have no line end.
            }
            if (item.text() != null) {
                out.put(item.text());
            } else {
                TdlRecord.write(
                        head.tag, Json.of(requireNonNull(item.compact())), style.lineStart(), style.unit(), out);
            }
            offer(next, head.tag, head.rest);
            out.drainIfFull(stream);
        }
        out.putUtf8(first && (envelope.blank() || envelope.suffix().isBlank()) ? "" : envelope.suffix())
                .drain(stream);
    }

    /** Writes a JSON document whose members are collections of flat records, and refuses any other. */
    static void converted(View view, OutputStream stream) throws IOException {
        if (view.layout().requireShape("").isArray()) {
            throw new InvalidInputException(
                    "TDL cannot hold this: the top level is an array, so its records have no tag");
        }
        ByteSink out = new ByteSink(1024);
        for (Iterator<Entry> tags = new Document(view).list(Pointer.ROOT); tags.hasNext(); ) {
            Entry tag = tags.next();
            Json records = Json.of(tag.value());
            for (Json record : records.isArray() ? records.elements() : List.of(records)) {
                TdlRecord.write(tag.key(), TdlRecord.admit(tag.key(), record), "\n", "    ", out);
                out.put('\n');
            }
        }
        out.drain(stream);
    }

    private static void offer(Queue<Next> next, String tag, Iterator<Entry> records) {
        if (records.hasNext()) {
            next.add(new Next(tag, records.next(), records));
        }
    }
}
