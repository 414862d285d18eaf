package dev.foldlog.internal.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.limits.Limits;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Checks that bytes are one JSON value in UTF-8, by RFC 8259. All else in this package trusts that they are. */
public final class JsonValidator {
    private static final byte[][] WORDS = {"true".getBytes(UTF_8), "false".getBytes(UTF_8), "null".getBytes(UTF_8)};

    private final String source;
    private final byte[] text;
    private final int end;
    private final int maxDepth;
    private int at;
    private boolean sawSpace;

    /** If not null, this is given the members of the outermost object as they are checked. */
    private @Nullable Json outermost;

    private JsonValidator(String source, byte[] text, int from, int to, int maxDepth) {
        this.source = source;
        this.text = text;
        this.at = from;
        this.end = to;
        this.maxDepth = maxDepth;
    }

    /** Checks a record's value against the grammar and the limits, and returns a copy without white space. */
    public static byte[] record(String source, byte[] text) {
        byte[] compact = compact(source, text, Limits.NESTING);
        Limits.checkRecord(compact.length);
        return compact == text ? text.clone() : compact;
    }

    /**
     * Checks a text, and returns it without white space or a byte order mark. That is the same array if it has neither.
     */
    public static byte[] compact(String source, byte[] text, int maxDepth) {
        int start = SourceText.afterByteOrderMark(text);
        boolean spaced = check(source, text, start, text.length, maxDepth);
        return spaced || start > 0 ? JsonText.compact(text, start, text.length) : text;
    }

    /** Like {@link #compact}, for a caller who goes on to read the members, which are then found in the same pass. */
    public static Json parse(String source, byte[] text, int maxDepth) {
        int start = SourceText.afterByteOrderMark(text);
        JsonValidator validator = new JsonValidator(source, text, start, text.length, maxDepth);
        Json json = new Json(text, start, text.length);
        validator.outermost = json;
        return validator.whole() ? Json.of(JsonText.compact(text, start, text.length)) : json;
    }

    /** Returns whether the text holds white space outside its strings. {@code source} names it in an error. */
    public static boolean check(String source, byte[] text, int from, int to, int maxDepth) {
        return new JsonValidator(source, text, from, to, maxDepth).whole();
    }

    private boolean whole() {
        value(0);
        if (peekAfterSpace() >= 0) {
            throw expected("the end of the text");
        }
        return sawSpace;
    }

    private void value(int depth) {
        int first = peekAfterSpace();
        if (first == '"') {
            string();
        } else if (first == '{' || first == '[') {
            container(depth + 1, first == '{');
        } else if (first == '-' || isDigit(first)) {
            number();
        } else {
            word();
        }
    }

    private void container(int depth, boolean object) {
        if (depth > maxDepth) {
            throw new InvalidInputException(source + " nests deeper than the limit of " + Limits.NESTING + " levels at "
                    + SourceText.place(text, at));
        }
        char closer = object ? '}' : ']';
        at++;
        if (peekAfterSpace() != closer) {
            do {
                if (peekAfterSpace() == closer) {
                    throw SourceText.droppable(source, "a trailing comma", text, lastComma());
                }
                int nameStart = at;
                if (object) {
                    name();
                }
                int valueStart = at;
                value(depth);
                if (depth == 1 && object && outermost != null && !sawSpace) {
                    outermost.addMember(nameStart, valueStart - 1, new Json(text, valueStart, at));
                }
            } while (accept(peekAfterSpace() == ','));
        }
        if (!accept(peek() == closer)) {
            throw expected("',' or '" + closer + "'");
        }
    }

    private int lastComma() {
        int comma = at;
        while (text[comma] != ',') {
            comma--;
        }
        return comma;
    }

    private void name() {
        if (peek() != '"') {
            throw expected("a name in double quotes");
        }
        string();
        if (!accept(peekAfterSpace() == ':')) {
            throw expected("':'");
        }
    }

    private void string() {
        at++;
        while (true) {
            at = JsonText.skipPlain(text, at, end);
            int next = peek();
            if (accept(next == '"')) {
                return;
            } else if (accept(next == '\\')) {
                escape();
            } else if (next >= 0x80) {
                at += SourceText.utf8Length(source, text, at, end);
            } else {
                throw expected(next < 0 ? "the closing '\"'" : "the closing '\"' or an escape");
            }
        }
    }

    private void escape() {
        if (accept(peek() == 'u')) {
            for (int digit = 0; digit < 4; digit++) {
                if (!accept(HexFormat.isHexDigit(peek()))) {
                    throw expected("four hex digits after \\u");
                }
            }
        } else if (!accept(peek() > 0 && "\"\\/bfnrt".indexOf(peek()) >= 0)) {
            throw expected("one of \" \\ / b f n r t u after a backslash");
        }
    }

    private void number() {
        accept(peek() == '-');
        if (!accept(peek() == '0')) {
            digits();
        }
        if (accept(peek() == '.')) {
            digits();
        }
        if (accept(peek() == 'e' || peek() == 'E')) {
            accept(peek() == '+' || peek() == '-');
            digits();
        }
    }

    private void digits() {
        if (!isDigit(peek())) {
            throw expected("a digit");
        }
        while (isDigit(peek())) {
            at++;
        }
    }

    private void word() {
        for (byte[] word : WORDS) {
            if (Arrays.equals(text, at, Math.min(end, at + word.length), word, 0, word.length)) {
                at += word.length;
                return;
            }
        }
        throw expected("a value");
    }

    private boolean accept(boolean matches) {
        if (matches) {
            at++;
        }
        return matches;
    }

    private int peek() {
        return at < end ? text[at] & 0xff : -1;
    }

    private int peekAfterSpace() {
        while (at < end && JsonText.isSpace(text[at])) {
            at++;
            sawSpace = true;
        }
        return peek();
    }

    private static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
    }

    private RuntimeException expected(String wanted) {
        if (peek() == '/' && at + 1 < end && (text[at + 1] == '/' || text[at + 1] == '*')) {
            return SourceText.droppable(source, "a comment", text, at);
        }
        SourceText.refuseUtf16(source, text);
        return new InvalidInputException(
                source + " is not valid JSON at " + SourceText.place(text, at) + ": expected " + wanted + ", found "
                        + SourceText.describe(text, at, end),
                endsHere() ? new SourceText.EndsEarly() : null);
    }

    /** Returns whether the text was cut short here: only white space follows, or part of true, false or null. */
    private boolean endsHere() {
        return JsonText.skipSpace(text, at) >= end
                || Arrays.stream(WORDS)
                        .anyMatch(word -> Arrays.mismatch(text, at, end, word, 0, word.length) == end - at);
    }
}
