package dev.foldlog.internal.compactor.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonItems;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.SourceText;
import dev.foldlog.internal.format.style.Envelope;
import dev.foldlog.internal.format.style.Format;
import dev.foldlog.internal.format.style.JsonSpeller;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.format.style.Style;
import dev.foldlog.internal.format.style.StyleInference;
import dev.foldlog.internal.projector.adopt.Splitter;
import dev.foldlog.internal.projector.layout.KeyField;
import dev.foldlog.internal.projector.layout.Shape;
import dev.foldlog.internal.projector.order.Order;
import dev.foldlog.internal.projector.order.Placed;
import dev.foldlog.internal.projector.render.JsonRenderer;
import dev.foldlog.internal.projector.state.View;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** The items of one container in a saved JSON text, read as the records of a collection. */
public final class JsonRows implements Rows {
    private static final int STYLE_SAMPLES = 64;

    private final String source;
    private final byte[] text;
    private final String pointer;
    private final int opening;
    private final int end;
    private final JsonSpeller speller;
    private final ByteSink expected = new ByteSink(256);

    /** The large items by offset. They are remembered because finding where one ends takes a pass over all of it. */
    private final Map<Integer, JsonItems> largeItems = new HashMap<>();

    private Shape shape;

    private JsonRows(String source, byte[] text, String pointer, int opening, int end, Shape shape) {
        this.source = source;
        this.text = text;
        this.pointer = pointer;
        this.opening = opening;
        this.end = end;
        this.shape = shape;
        this.speller = new JsonSpeller(source, text);
    }

    /** Returns the top level of a valid text. */
    public static JsonRows ofRoot(String source, byte[] text, View shown) {
        int end = text.length;
        while (JsonText.isSpace(text[end - 1])) {
            end--;
        }
        Shape shape = shown.layout().requireShape("");
        return new JsonRows(source, text, "", JsonText.skipSpace(text, SourceText.afterByteOrderMark(text)), end, shape)
                .adapt(shown, shape.style());
    }

    /** Returns the items of a row that {@link #fits} the collection at {@code child}. */
    public JsonRows inside(int row, String child, View shown) {
        JsonItems item = item(row);
        Shape inner = shown.layout().requireShape(child);
        boolean restyled = !shape.style()
                .separator()
                .equals(shown.layout().requireShape(pointer).style().separator());
        return new JsonRows(source, text, child, item.valueStart(), item.valueEnd(), inner)
                .adapt(shown, restyled ? shape.style().nested(inner.isArray()) : inner.style());
    }

    /** Returns the collection's shape as the text has it. */
    public Shape shape() {
        return shape;
    }

    /** Returns the text before and after the top-level value. */
    public Envelope envelope() {
        String before = new String(text, 0, opening, UTF_8);
        return new Envelope(Format.JSON, before, new String(text, end, text.length - end, UTF_8), false);
    }

    /** Returns an empty array if the row is an array, and otherwise an empty object. */
    public byte[] emptied(int row) {
        return (item(row).firstByte() == '[' ? Json.array() : Json.object()).toBytes();
    }

    @Override
    public int first() {
        return JsonText.skipSpace(text, opening + 1) == end - 1 ? END : opening;
    }

    @Override
    public int skip(int row, Placed record) {
        Spelling stored = Spelling.decode(record.entry().value());
        expected.truncate(0);
        JsonRenderer.beforeValue(
                shape.isArray() ? null : record.entry().key(), stored, shape.style(), row == opening, expected);
        boolean plain = JsonRenderer.plainValue(stored, shape.style(), expected);
        if (!continuesWithExpected(row + 1)) {
            return DIFFERS;
        }
        int valueEnd = row + 1 + expected.size();
        if (!plain) {
            // The record is a collection. In an object, the member's name has identified it, and its content is
            // compared later. In an array, only the content could identify it.
            if (shape.isArray() || item(row).valueStart() != valueEnd) {
                return DIFFERS;
            }
            valueEnd = item(row).valueEnd();
        }
        int delimiter = JsonText.skipSpace(text, valueEnd);
        if (delimiter == end - 1) {
            return END;
        }
        expected.truncate(0);
        JsonRenderer.part(stored.tail(), "", expected).put(',');
        return continuesWithExpected(valueEnd) ? delimiter : DIFFERS;
    }

    @Override
    public Row read(int row) {
        JsonItems item = item(row);
        String keyField = shape.keyField();
        String key =
                !shape.isArray() ? item.name() : keyField == null ? null : KeyField.read(text, item.start(), keyField);
        boolean tooLarge = item.valueEnd() - item.valueStart() > Limits.RECORD_BYTES;
        return new Row(
                pointer,
                key == null ? null : SourceText.checkKey(source, key, text, item.start()),
                item.isLast() ? END : item.delimiter(),
                tooLarge && JsonText.isContainer(item.firstByte()));
    }

    @Override
    public Spelling spelling(int row, boolean isCollection) {
        JsonItems item = item(row);
        return speller.of(item, shape.isArray() ? null : item.name(), shape.style(), isCollection);
    }

    @Override
    public byte[] value(int row) {
        JsonItems item = item(row);
        return JsonText.compact(text, item.valueStart(), item.valueEnd());
    }

    @Override
    public boolean fits(int row, Shape inner) {
        return item(row).firstByte() == (inner.isArray() ? '[' : '{');
    }

    private boolean continuesWithExpected(int from) {
        return from + expected.size() <= end
                && Arrays.equals(text, from, from + expected.size(), expected.array(), 0, expected.size());
    }

    private JsonItems item(int row) {
        JsonItems item = largeItems.isEmpty() ? null : largeItems.get(row);
        if (item == null) {
            item = JsonItems.after(text, opening, row);
            if (item.valueEnd() - item.valueStart() > 1 << 20) {
                largeItems.put(row, item);
            }
        }
        return item;
    }

    /**
     * Sets the shape from the text. The text's own style replaces the old one only if it fits the first items better,
     * so that one oddly formatted line does not restyle all the others.
     */
    private JsonRows adapt(View shown, Style assumed) {
        if (first() == END) {
            shape = shape.with(shape.keyField(), StyleInference.of(text, opening, end, assumed));
            return this;
        }
        int close = end - 1;
        while (JsonText.isSpace(text[close - 1])) {
            close--;
        }
        Style old = shape.style().withClose(new String(text, close, end - 1 - close, UTF_8));
        shape = shape.with(shape.keyField(), old);
        Iterator<Placed> records = Order.across(shown, List.of(pointer));
        if (!records.hasNext() && shape.keyField() != null && shown.layout().plannedKeyField(pointer) == null) {
            // The array was empty, so it was keyed by id only by default. If its first items have no ids, it becomes an
            // array without keys.
            shape = shape.with(
                    read(opening).key() == null && !Splitter.hasUniqueIds(text, opening) ? null : shape.keyField(),
                    old);
        }
        if (!records.hasNext() || skip(opening, records.next()) == DIFFERS) {
            Style inferred = StyleInference.of(text, opening, end, assumed).withEmpty(old.empty());
            shape = shape.with(shape.keyField(), misses(inferred, shown) < misses(old, shown) ? inferred : old);
        }
        return this;
    }

    private int misses(Style style, View shown) {
        int misses = 0;
        for (int row = opening, left = STYLE_SAMPLES; row != END && left > 0; left--) {
            JsonItems item = item(row);
            String name = shape.isArray() ? null : item.name();
            boolean isCollection = item.valueEnd() - item.valueStart() > Limits.RECORD_BYTES
                    || (name != null && shown.layout().isCollection(pointer, name));
            Spelling spelling = speller.of(item, name, style, isCollection);
            misses += (spelling.gap() == null ? 0 : 1)
                    + (spelling.head() == null ? 0 : 1)
                    + (spelling.text() == null ? 0 : 1);
            row = item.isLast() ? END : item.delimiter();
        }
        return misses;
    }
}
