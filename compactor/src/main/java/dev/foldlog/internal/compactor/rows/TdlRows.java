package dev.foldlog.internal.compactor.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.json.SourceText;
import dev.foldlog.internal.format.style.Envelope;
import dev.foldlog.internal.format.style.Format;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.format.style.Style;
import dev.foldlog.internal.format.tdl.TdlReader;
import dev.foldlog.internal.format.tdl.TdlRecord;
import dev.foldlog.internal.projector.adopt.TdlAdoption;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.layout.Shape;
import dev.foldlog.internal.projector.order.Placed;
import dev.foldlog.internal.projector.render.TdlRenderer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The commands of a saved TDL text, read as the records of their tags. A row's offset is where the command before it
 * ends.
 */
public final class TdlRows implements Rows {
    private final String source;
    private final byte[] text;
    private final Layout layout;
    private final int start;
    private final Style style;
    private final Map<String, String> tags = new HashMap<>();
    private final ByteSink scratch = new ByteSink(256);

    private int parsedRow = END;
    private TdlReader.@Nullable Command parsed;
    private int lastEnd;
    private boolean droppedComments;

    /** The text is parsed only as rows are read, so any method may throw for a syntax error. */
    public TdlRows(String source, byte[] text, Layout layout) {
        this.source = source;
        this.text = text;
        this.layout = layout;
        int firstCommand = TdlReader.nextStart(text, SourceText.afterByteOrderMark(text));
        this.start = firstCommand < 0 ? text.length : firstCommand;
        this.lastEnd = start;
        this.style = TdlAdoption.style(text, start);
    }

    public Style style() {
        return style;
    }

    /**
     * Returns the text before the first command and after the last. Call it only after all rows have been read or
     * skipped.
     */
    public Envelope envelope() {
        boolean blank = first() == END;
        String after = blank ? style.separator() : new String(text, lastEnd, text.length - lastEnd, UTF_8);
        return new Envelope(Format.TDL, new String(text, 0, start, UTF_8), after, blank);
    }

    /** Returns whether a row that was read had comments, which the log does not keep. */
    public boolean droppedComments() {
        return droppedComments;
    }

    /**
     * Returns the attribute that keys a tag's records, or null if none does. For a tag without records, it is the
     * attribute that will key them.
     */
    public static @Nullable String keyField(Layout layout, String pointer) {
        Shape shape = layout.shape(pointer);
        String planned = shape != null ? shape.keyField() : layout.plannedKeyField(pointer);
        return shape != null || planned != null
                ? planned
                : TdlRecord.defaultKey(Pointer.parse(pointer).last());
    }

    @Override
    public int first() {
        return start == text.length ? END : start;
    }

    @Override
    public int skip(int row, Placed record) {
        scratch.truncate(0);
        String tag = tags.computeIfAbsent(
                record.pointer(), pointer -> Pointer.parse(pointer).last());
        TdlRenderer.command(tag, Spelling.decode(record.entry().value()), style.values(), row == start, scratch);
        int end = row + scratch.size();
        if (end > text.length || !Arrays.equals(text, row, end, scratch.array(), 0, scratch.size())) {
            return DIFFERS;
        }
        int next = end;
        while (next < text.length && (text[next] == ' ' || text[next] == '\t')) {
            next++;
        }
        return next == text.length || text[next] == '\n' || text[next] == '\r' || text[next] == ';'
                ? after(end)
                : DIFFERS;
    }

    @Override
    public Row read(int row) {
        TdlReader.Command command = command(row);
        String pointer = Pointer.child("", SourceText.checkKey(source, command.tag(), text, command.start()));
        String attribute = keyField(layout, pointer);
        Json key = attribute == null ? null : command.record().get(attribute);
        String name = key == null || !key.isString()
                ? null
                : SourceText.checkKey(source, TdlRecord.key(attribute, key.text()), text, command.start());
        return new Row(pointer, name, after(command.end()), false);
    }

    @Override
    public Spelling spelling(int row, boolean isCollection) {
        return TdlAdoption.spelling(text, row == start ? -1 : row, command(row), style, scratch);
    }

    @Override
    public byte[] value(int row) {
        return command(row).record().toBytes();
    }

    @Override
    public boolean fits(int row, Shape shape) {
        return false;
    }

    private int after(int commandEnd) {
        lastEnd = Math.max(lastEnd, commandEnd);
        return TdlReader.nextStart(text, commandEnd) < 0 ? END : commandEnd;
    }

    private TdlReader.Command command(int row) {
        if (row != parsedRow || parsed == null) {
            parsed = requireNonNull(TdlReader.after(source, text, row).next());
            parsedRow = row;
            droppedComments |= parsed.hadComments();
        }
        return parsed;
    }
}
