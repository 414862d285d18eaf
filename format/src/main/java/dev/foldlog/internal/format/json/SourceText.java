package dev.foldlog.internal.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.limits.Limits;
import java.util.Arrays;
import java.util.Locale;

/** What the parsers of every format share: UTF-8, and saying where in a text something is. */
public final class SourceText {
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    /** The cause of an error that dropping comments and trailing commas would avoid. Callers can suggest that. */
    public static final class Droppable extends Exception {}

    /** The cause of an error that more text could have mended, as when a file was only partly written. */
    public static final class EndsEarly extends Exception {}

    private SourceText() {}

    /** Returns a key, or refuses one that breaks the limits on keys, naming its line and column. */
    public static String checkKey(String source, String key, byte[] text, int offset) {
        try {
            return Limits.checkText("a key", key);
        } catch (InvalidInputException e) {
            throw new InvalidInputException(source + ", " + place(text, offset) + ": " + e.getMessage(), e);
        }
    }

    public static int afterByteOrderMark(byte[] text) {
        int length = BYTE_ORDER_MARK.length;
        return Arrays.equals(text, 0, Math.min(length, text.length), BYTE_ORDER_MARK, 0, length) ? length : 0;
    }

    public static boolean isBlank(byte[] text) {
        return JsonText.skipSpace(text, afterByteOrderMark(text)) == text.length;
    }

    public static int line(byte[] text, int offset) {
        int line = 1;
        for (int i = 0; i < offset; i++) {
            if (endsLine(text, i)) {
                line++;
            }
        }
        return line;
    }

    /** Returns "line 3, column 7". Columns count characters, as editors do. */
    public static String place(byte[] text, int offset) {
        int column = 1;
        for (int i = offset - 1; i >= afterByteOrderMark(text) && !endsLine(text, i); i--) {
            if ((text[i] & 0xc0) != 0x80) {
                column++;
            }
        }
        return "line " + line(text, offset) + ", column " + column;
    }

    public static String describe(byte[] text, int offset, int end) {
        if (offset >= end) {
            return "the end of the text";
        }
        int found = new String(text, offset, Math.min(4, end - offset), UTF_8).codePointAt(0);
        if (found == '\n' || found == '\r') {
            return "a line break";
        }
        String code = String.format(Locale.ROOT, "U+%04X", found);
        return found < ' '
                ? "the control character " + code
                : "'" + Character.toString(found) + "'" + (found > '~' ? " (" + code + ")" : "");
    }

    /** Returns the length of the character of two or more bytes at {@code offset}, or refuses it. */
    public static int utf8Length(String source, byte[] text, int offset, int end) {
        int lead = text[offset] & 0xff;
        int length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
        boolean valid = lead >= 0xc2 && lead <= 0xf4 && offset + length <= end;
        int code = lead & (0xff >> (length + 1));
        for (int i = 1; valid && i < length; i++) {
            valid = (text[offset + i] & 0xc0) == 0x80;
            code = code << 6 | (text[offset + i] & 0x3f);
        }
        int smallest = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
        if (!valid || code < smallest || code > Character.MAX_CODE_POINT || (code >= 0xd800 && code <= 0xdfff)) {
            refuseUtf16(source, text);
            throw new InvalidInputException(
                    source + " is not UTF-8 at " + place(text, offset) + " (byte 0x" + Integer.toHexString(lead)
                            + "); save it as UTF-8",
                    offset + length > end ? new EndsEarly() : null);
        }
        return length;
    }

    /** Refuses a text in UTF-16 or UTF-32 with a message that says so. Windows tools save those as "Unicode". */
    public static void refuseUtf16(String source, byte[] text) {
        if (isUtf16(text)) {
            throw new InvalidInputException(source + " is in UTF-16 or UTF-32; save it as UTF-8");
        }
    }

    public static boolean isUtf16(byte[] text) {
        if (text.length < 4) {
            return false;
        }
        boolean marked = (text[0] == -1 && text[1] == -2) || (text[0] == -2 && text[1] == -1);
        boolean alternates = (text[0] == 0) != (text[1] == 0)
                && (text[0] == 0) == (text[2] == 0)
                && (text[1] == 0) == (text[3] == 0);
        return marked || alternates;
    }

    public static InvalidInputException droppable(String source, String what, byte[] text, int offset) {
        return new InvalidInputException(source + " has " + what + " at " + place(text, offset), new Droppable());
    }

    private static boolean endsLine(byte[] text, int i) {
        return text[i] == '\n' || (text[i] == '\r' && (i + 1 == text.length || text[i + 1] != '\n'));
    }
}
