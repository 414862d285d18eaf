package dev.foldlog.internal.projector.render;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.style.Envelope;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.format.style.Style;
import dev.foldlog.internal.format.style.ValueStyle;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.layout.Shape;
import dev.foldlog.internal.projector.order.Order;
import dev.foldlog.internal.projector.state.View;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * Writes collections as JSON, either in the file's own spelling or compact. A whole file is streamed, so the memory
 * that it takes does not grow with the store.
 */
public final class JsonRenderer {

    private final View view;
    private final Layout layout;
    private final ByteSink out = new ByteSink(1024);
    private final @Nullable OutputStream stream;

    private JsonRenderer(View view, @Nullable OutputStream stream) {
        this.view = view;
        this.layout = view.layout();
        this.stream = stream;
    }

    /** Writes the whole file. */
    public static void file(View view, OutputStream stream) throws IOException {
        Envelope envelope = view.layout().envelope();
        JsonRenderer renderer = new JsonRenderer(view, stream);
        renderer.out.putUtf8(envelope.prefix());
        try {
            if (!envelope.blank() || view.changedAt("") > 0) {
                renderer.spelled("");
                renderer.out.putUtf8(envelope.suffix());
            }
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
        renderer.out.drain(stream);
    }

    /** Writes a document that has another format as JSON, indented by two spaces. */
    public static void converted(View view, OutputStream stream) throws IOException {
        ByteSink json = new ByteSink(1024);
        ValueStyle.expanded("\n", "  ", ": ").format(compact(view, ""), json);
        json.put('\n').drain(stream);
    }

    /** Returns a collection as one compact value. */
    public static byte[] compact(View view, String pointer) {
        JsonRenderer renderer = new JsonRenderer(view, null);
        renderer.compact(pointer);
        return renderer.out.finish();
    }

    /** Returns the text that a record's value has in the file. */
    public static byte[] spelledValue(View view, String pointer, Entry entry) {
        JsonRenderer renderer = new JsonRenderer(view, null);
        Style style = view.layout().requireShape(pointer).style();
        renderer.value(pointer, entry.key(), Spelling.decode(entry.value()), style);
        return renderer.out.finish();
    }

    /** Returns the text that a collection has in the file. */
    public static byte[] spelledCollection(View view, String pointer) {
        JsonRenderer renderer = new JsonRenderer(view, null);
        renderer.spelled(pointer);
        return renderer.out.finish();
    }

    private void spelled(String pointer) {
        Shape shape = layout.requireShape(pointer);
        Style style = shape.style();
        out.put(shape.isArray() ? '[' : '{');
        Spelling previous = null;
        for (Entry entry : Order.records(view, pointer)) {
            Spelling item = Spelling.decode(entry.value());
            if (previous != null) {
                part(previous.tail(), "", out).put(',');
            }
            beforeValue(shape.isArray() ? null : entry.key(), item, style, previous == null, out);
            value(pointer, entry.key(), item, style);
            previous = item;
            flushIfFull();
        }
        out.putAscii(previous == null ? style.empty() : style.close()).put(shape.isArray() ? ']' : '}');
    }

    /** Writes what comes between the comma and a value: white space, and in an object the name and its colon. */
    public static void beforeValue(@Nullable String name, Spelling item, Style style, boolean first, ByteSink out) {
        part(item.gap(), first ? style.open() : style.separator(), out);
        if (name != null) {
            if (item.head() == null) {
                JsonText.quote(name, out);
            }
            part(item.head(), style.colon(), out);
        }
    }

    /** Writes a value, or returns false if it is a collection. */
    public static boolean plainValue(Spelling item, Style style, ByteSink out) {
        if (item.text() != null) {
            out.put(item.text());
        } else if (item.compact() != null) {
            style.values().format(item.compact(), out);
        }
        return item.compact() != null;
    }

    private void value(String pointer, String key, Spelling item, Style style) {
        if (!plainValue(item, style, out)) {
            spelled(Pointer.child(pointer, key));
        }
    }

    /** Writes one part of a {@link Spelling}, or the style's text if the item has none of its own. */
    public static ByteSink part(byte @Nullable [] spelled, String otherwise, ByteSink out) {
        return spelled != null ? out.put(spelled) : out.putAscii(otherwise);
    }

    private void compact(String pointer) {
        boolean array = layout.requireShape(pointer).isArray();
        out.put(array ? '[' : '{');
        int first = out.size();
        for (Entry entry : Order.records(view, pointer)) {
            if (out.size() > first) {
                out.put(',');
            }
            if (!array) {
                JsonText.quote(entry.key(), out).put(':');
            }
            byte[] compact = Spelling.compactOf(entry.value());
            if (compact != null) {
                out.put(compact);
            } else {
                compact(Pointer.child(pointer, entry.key()));
            }
        }
        out.put(array ? ']' : '}');
    }

    private void flushIfFull() {
        if (stream != null) {
            try {
                out.drainIfFull(stream);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
