package dev.foldlog.internal.format.style;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.format.json.JsonItems;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.SourceText;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds an item's {@link Spelling}: the parts of its text that differ from what its container's {@link Style} would
 * produce. Not thread-safe.
 */
public final class JsonSpeller {
    private final String source;
    private final byte[] text;
    private final ByteSink expected = new ByteSink(256);

    public JsonSpeller(String source, byte[] text) {
        this.source = source;
        this.text = text;
    }

    /**
     * Returns the spelling of the current item.
     *
     * @param name the member's name, or null in an array
     * @param isCollection whether the caller spells the items of this value one by one. If so, only the text around the
     *     value is noted.
     */
    public Spelling of(JsonItems item, @Nullable String name, Style style, boolean isCollection) {
        expected.putAscii(item.index() == 0 ? style.open() : style.separator());
        byte[] gap = unlessExpected(item.gapStart(), item.start());
        if (name != null) {
            JsonText.quote(name, expected).putAscii(style.colon());
        }
        byte[] head = unlessExpected(item.start(), item.valueStart());
        byte[] tail = item.isLast() ? null : unlessExpected(item.valueEnd(), item.delimiter());
        if (isCollection) {
            return new Spelling(null, gap, head, null, tail);
        }
        if (item.valueEnd() - item.valueStart() > Limits.RECORD_BYTES) {
            throw new InvalidInputException(source + " has a value larger than the limit of 16 MiB at "
                    + SourceText.place(text, item.valueStart()));
        }
        byte[] compact = JsonText.compact(text, item.valueStart(), item.valueEnd());
        style.values().format(compact, expected);
        return new Spelling(compact, gap, head, unlessExpected(item.valueStart(), item.valueEnd()), tail);
    }

    private byte @Nullable [] unlessExpected(int from, int to) {
        boolean same = Arrays.equals(text, from, to, expected.array(), 0, expected.size());
        expected.truncate(0);
        return same ? null : Arrays.copyOfRange(text, from, to);
    }
}
