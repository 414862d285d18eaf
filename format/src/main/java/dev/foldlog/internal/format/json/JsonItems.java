package dev.foldlog.internal.format.json;

import dev.foldlog.internal.base.bytes.ByteSink;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Steps through the members of an object or the elements of an array, and gives the offsets of each item's parts.
 *
 * <pre>
 *  ,   "name" : value   ,
 *   ^  ^        ^    ^  ^
 *   |  start    |    |  delimiter
 *   gapStart    |    valueEnd
 *               valueStart
 * </pre>
 */
public final class JsonItems {
    private final byte[] text;
    private final boolean object;
    private int gapStart;
    private int start;
    private int nameEnd;
    private int valueStart;
    private int valueEnd;
    private int delimiter;
    private int index = -1;

    /** Starts before the first item of the container that opens at {@code opening}. */
    public JsonItems(byte[] text, int opening) {
        this.text = text;
        this.object = text[opening] == '{';
        this.delimiter = opening;
    }

    /**
     * Returns the item that follows the bracket or comma at {@code delimiter}. The items before it are not counted, so
     * its {@link #index} is 0 if it is the first item, and otherwise 1.
     */
    public static JsonItems after(byte[] text, int opening, int delimiter) {
        JsonItems items = new JsonItems(text, opening);
        items.delimiter = delimiter;
        items.index = delimiter == opening ? -1 : 0;
        items.next();
        return items;
    }

    /** Returns the value of the last member of that name, or null if there is none or this is no object. */
    public static @Nullable Json member(byte[] text, int opening, String name) {
        Json found = null;
        if (text[opening] == '{') {
            byte[] plain = JsonText.quote(name, new ByteSink(name.length() + 2)).finish();
            for (JsonItems items = new JsonItems(text, opening); items.next(); ) {
                if (items.isNamed(name, plain)) {
                    found = items.value();
                }
            }
        }
        return found;
    }

    public boolean next() {
        if (index >= 0 && isLast()) {
            return false;
        }
        gapStart = delimiter + 1;
        start = JsonText.skipSpace(text, gapStart);
        if (text[start] == '}' || text[start] == ']') {
            return false;
        }
        nameEnd = object ? JsonText.endOfString(text, start) : start;
        valueStart = object ? JsonText.skipSpace(text, JsonText.skipSpace(text, nameEnd) + 1) : start;
        valueEnd = JsonText.endOfValue(text, valueStart);
        delimiter = JsonText.skipSpace(text, valueEnd);
        index++;
        return true;
    }

    public String name() {
        return JsonText.unquote(text, start, nameEnd);
    }

    /** Returns the value as a tree. Any white space inside it stays. */
    public Json value() {
        return new Json(text, valueStart, valueEnd);
    }

    public byte firstByte() {
        return text[valueStart];
    }

    public int index() {
        return index;
    }

    public boolean isLast() {
        return text[delimiter] != ',';
    }

    public int gapStart() {
        return gapStart;
    }

    public int start() {
        return start;
    }

    public int nameEnd() {
        return nameEnd;
    }

    public int valueStart() {
        return valueStart;
    }

    public int valueEnd() {
        return valueEnd;
    }

    public int delimiter() {
        return delimiter;
    }

    private boolean isNamed(String name, byte[] plain) {
        // A name that is spelled with escapes is longer than its plain spelling.
        return Arrays.equals(text, start, nameEnd, plain, 0, plain.length)
                || (nameEnd - start >= plain.length && hasEscape() && name().equals(name));
    }

    private boolean hasEscape() {
        for (int at = start; at < nameEnd; at++) {
            if (text[at] == '\\') {
                return true;
            }
        }
        return false;
    }
}
