package dev.foldlog.internal.projector.render;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.style.Envelope;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.format.style.ValueStyle;
import dev.foldlog.internal.format.tdl.TdlRecord;
import dev.foldlog.internal.projector.order.Order;
import dev.foldlog.internal.projector.order.Placed;
import dev.foldlog.internal.projector.state.View;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Writes a store as TDL. Commands of different tags stay interleaved as they were, because positions can be compared
 * across collections.
 */
public final class TdlRenderer {

    private TdlRenderer() {}

    public static void file(View view, OutputStream stream) throws IOException {
        Envelope envelope = view.layout().envelope();
        ValueStyle style = view.layout().requireShape("").style().values();
        Map<String, String> tags = new HashMap<>();
        ByteSink out = new ByteSink(1024).putUtf8(envelope.prefix());
        boolean first = true;
        for (Iterator<Placed> records = Order.across(view, Order.orderedWith(view, ""));
                records.hasNext();
                first = false) {
            Placed record = records.next();
            if (first && envelope.blank() && envelope.prefix().contains("#")) {
                out.putAscii(style.lineStart()); // The last comment may have no line end.
            }
            String tag = tags.computeIfAbsent(
                    record.pointer(), pointer -> Pointer.parse(pointer).last());
            command(tag, Spelling.decode(record.entry().value()), style, first, out);
            out.drainIfFull(stream);
        }
        out.putUtf8(first && (envelope.blank() || envelope.suffix().isBlank()) ? "" : envelope.suffix())
                .drain(stream);
    }

    /** Writes a JSON document whose members are collections of flat records, and refuses any other. */
    public static void converted(View view, OutputStream stream) throws IOException {
        if (view.layout().requireShape("").isArray()) {
            throw new InvalidInputException(
                    "TDL cannot hold this: the top level is an array, so its records have no tag");
        }
        ByteSink out = new ByteSink(1024);
        Json.of(JsonRenderer.compact(view, "")).members().forEach((tag, records) -> {
            for (Json record : records.isArray() ? records.elements() : List.of(records)) {
                TdlRecord.write(tag, TdlRecord.admit(tag, record), "\n", "    ", out);
                out.put('\n');
            }
        });
        out.drain(stream);
    }

    /** Writes one command, after the white space that separates it from the previous command. */
    public static void command(String tag, Spelling item, ValueStyle style, boolean first, ByteSink out) {
        if (!first) {
            JsonRenderer.part(item.gap(), style.lineStart(), out);
        }
        if (item.text() != null) {
            out.put(item.text());
        } else {
            TdlRecord.write(tag, Json.of(requireNonNull(item.compact())), style.lineStart(), style.unit(), out);
        }
    }
}
