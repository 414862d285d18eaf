package dev.foldlog.internal.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.LittleEndian;
import java.util.HexFormat;

/** Finds the ends of tokens in valid JSON, and quotes and unquotes strings, without building a tree. */
public final class JsonText {
    private static final long ONES = 0x0101010101010101L;

    private JsonText() {}

    public static boolean isSpace(byte character) {
        return character <= ' ' && (character == ' ' || character == '\n' || character == '\r' || character == '\t');
    }

    public static boolean isContainer(byte first) {
        return first == '{' || first == '[';
    }

    public static boolean isNumber(byte first) {
        return first == '-' || (first >= '0' && first <= '9');
    }

    public static int skipSpace(byte[] text, int from) {
        int at = from;
        while (at < text.length && isSpace(text[at])) {
            at++;
        }
        return at;
    }

    /** Returns the offset after the closing quote of the string that opens at {@code from}. */
    public static int endOfString(byte[] text, int from) {
        int at = skipPlain(text, from + 1, text.length);
        while (text[at] != '"') {
            at = skipPlain(text, at + (text[at] == '\\' ? 2 : 1), text.length);
        }
        return at + 1;
    }

    /** Returns the offset of the first quote, backslash, control or non-ASCII byte. It reads eight bytes at a time. */
    static int skipPlain(byte[] text, int from, int to) {
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            long word = LittleEndian.longAt(text, at);
            // Each subtraction sets the high bit of the bytes that are smaller than what is subtracted. A borrow can
            // also mark the bytes above such a byte, so only the lowest mark is used.
            long marks = (word | (word - ' ' * ONES) | ((word ^ '"' * ONES) - ONES) | ((word ^ '\\' * ONES) - ONES))
                    & (ONES << 7);
            if (marks != 0) {
                return at + (Long.numberOfTrailingZeros(marks) >>> 3);
            }
        }
        while (at < to && text[at] >= ' ' && text[at] != '"' && text[at] != '\\') {
            at++;
        }
        return at;
    }

    /** Returns the offset of the first line feed, or {@code to} if there is none. It reads eight bytes at a time. */
    public static int endOfLine(byte[] text, int from, int to) {
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            long others = LittleEndian.longAt(text, at) ^ '\n' * ONES;
            if (((others - ONES) & ~others & (ONES << 7)) != 0) {
                break;
            }
        }
        while (at < to && text[at] != '\n') {
            at++;
        }
        return at;
    }

    static int endOfValue(byte[] text, int from) {
        if (text[from] == '"') {
            return endOfString(text, from);
        }
        int at = from;
        if (!isContainer(text[from])) {
            while (at < text.length && text[at] != ',' && text[at] != '}' && text[at] != ']' && !isSpace(text[at])) {
                at++;
            }
            return at;
        }
        int depth = 0;
        do {
            byte character = text[at];
            if (character == '"') {
                at = endOfString(text, at);
                continue;
            }
            if (isContainer(character)) {
                depth++;
            } else if (character == '}' || character == ']') {
                depth--;
            }
            at++;
        } while (depth > 0);
        return at;
    }

    /** Returns the text without the white space between its tokens. */
    public static byte[] compact(byte[] text, int from, int to) {
        ByteSink out = new ByteSink(to - from);
        int run = from;
        for (int at = from; at < to; ) {
            if (text[at] == '"') {
                at = endOfString(text, at);
            } else if (isSpace(text[at])) {
                out.put(text, run, at);
                at = Math.min(to, skipSpace(text, at));
                run = at;
            } else {
                at++;
            }
        }
        return out.put(text, run, to).finish();
    }

    /** Decodes the string token between {@code from} and {@code to}, quotes included. */
    public static String unquote(byte[] text, int from, int to) {
        String raw = new String(text, from + 1, to - from - 2, UTF_8);
        int backslash = raw.indexOf('\\');
        if (backslash < 0) {
            return raw;
        }
        StringBuilder decoded = new StringBuilder(raw.length());
        int done = 0;
        for (; backslash >= 0; backslash = raw.indexOf('\\', done)) {
            char escape = raw.charAt(backslash + 1);
            decoded.append(raw, done, backslash);
            done = backslash + (escape == 'u' ? 6 : 2);
            decoded.append(
                    escape == 'u'
                            ? (char) HexFormat.fromHexDigits(raw, backslash + 2, done)
                            : "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(escape)));
        }
        return decoded.append(raw, done, raw.length()).toString();
    }

    /** Writes a string token, escaping only what JSON requires. */
    public static ByteSink quote(String string, ByteSink out) {
        out.put('"');
        if (needsNoEscape(string)) {
            return out.putAscii(string).put('"');
        }
        int done = 0;
        for (int i = 0; i < string.length(); i++) {
            char character = string.charAt(i);
            if (Character.isSupplementaryCodePoint(string.codePointAt(i))) {
                i++;
            } else if (character < ' ' || character == '"' || character == '\\' || Character.isSurrogate(character)) {
                int shortForm = "\"\\\b\f\n\r\t".indexOf(character);
                out.putUtf8(string.substring(done, i)).put('\\');
                out.putUtf8(
                        shortForm >= 0
                                ? "\"\\bfnrt".substring(shortForm, shortForm + 1)
                                : "u" + HexFormat.of().toHexDigits(character));
                done = i + 1;
            }
        }
        return out.putUtf8(string.substring(done)).put('"');
    }

    private static boolean needsNoEscape(String string) {
        for (int i = 0; i < string.length(); i++) {
            char character = string.charAt(i);
            if (character < ' ' || character > '~' || character == '"' || character == '\\') {
                return false;
            }
        }
        return true;
    }

    /** Returns a string token, shortened for a message. */
    public static String quoted(String string) {
        String shown = string.length() > 80 ? string.substring(0, 77) + "..." : string;
        return new String(quote(shown, new ByteSink(16)).finish(), UTF_8);
    }
}
