package dev.foldlog.internal.format.tdl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.format.json.SourceText;
import org.jspecify.annotations.Nullable;

/** Splits text into Tcl's words, and evaluates nothing. CR and CRLF count as LF, as they do when Tcl reads a file. */
final class TclScanner {
    /**
     * A word, whose text lies from {@code start} to {@code end}, including its braces or quotes.
     *
     * @param unescaped its value, or null for a word in braces, whose value is only made when asked for
     */
    record Word(int start, int end, @Nullable String unescaped) {}

    final String source;
    final byte[] text;
    private final int end;

    /** Whether the text is a Tcl list rather than a script. In a list, nothing ends a command or is substituted. */
    private final boolean list;

    int at;

    TclScanner(String source, byte[] text, int from, int to, boolean list) {
        this.source = source;
        this.text = text;
        this.at = from;
        this.end = to;
        this.list = list;
    }

    /** Goes to the next command or comment, or returns false at the end. */
    boolean nextCommand() {
        for (skipBlanks(); at < end && endsCommand(text[at]); skipBlanks()) {
            at++;
        }
        return at < end;
    }

    boolean atComment() {
        return text[at] == '#';
    }

    void skipComment() {
        while (at < end && !isLineEnd(text[at])) {
            at = text[at] == '\\' ? afterEscapedByte(at) : at + 1;
        }
    }

    /** Returns the next word, or null at the end of the command. */
    @Nullable
    Word word() {
        skipBlanks();
        if (at == end || endsCommand(text[at])) {
            return null;
        }
        int start = at;
        String unescaped = null;
        if (text[at] == '{') {
            skipBraces();
        } else {
            unescaped = unescape(text[at] == '"');
        }
        if (!atWordEnd()) {
            if (at - start == 3 && text[start + 1] == '*') {
                throw error("{*} would be expanded, and TDL is never evaluated", at);
            }
            throw error("a word goes on after its closing " + (char) text[at - 1], at);
        }
        return new Word(start, at, unescaped);
    }

    String value(Word word) {
        if (word.unescaped != null) {
            return word.unescaped;
        }
        ByteSink out = new ByteSink(word.end - word.start);
        for (int i = word.start + 1; i < word.end - 1; ) {
            if (!list && continuesLine(i)) {
                out.put(' ');
                i = afterContinuation(i);
            } else {
                i = copy(text[i] == '\\' ? copy(i, out) : i, out);
            }
        }
        return new String(out.array(), 0, out.size(), UTF_8);
    }

    InvalidInputException error(String problem, int offset) {
        return new InvalidInputException(
                source + " is not valid TDL at " + SourceText.place(text, offset) + ": " + problem);
    }

    private InvalidInputException neverClosed(int opening) {
        InvalidInputException error = error("this " + (char) text[opening] + " is never closed", opening);
        return new InvalidInputException(error.getMessage(), end == text.length ? new SourceText.EndsEarly() : null);
    }

    private void skipBraces() {
        int start = at;
        int depth = 0;
        do {
            if (at >= end) {
                throw neverClosed(start);
            }
            depth += text[at] == '{' ? 1 : text[at] == '}' ? -1 : 0;
            at += text[at] == '\\' ? 2 : 1;
        } while (depth > 0);
    }

    private String unescape(boolean quoted) {
        int start = at;
        StringBuilder word = new StringBuilder();
        ByteSink plain = new ByteSink(32);
        for (at += quoted ? 1 : 0; quoted ? at == end || text[at] != '"' : !atWordEnd(); ) {
            if (at == end) {
                throw neverClosed(start);
            }
            if (!list && (text[at] == '[' || (text[at] == '$' && namesVariable(at + 1)))) {
                throw error(
                        (char) text[at]
                                + " would be substituted, and TDL is never evaluated; put a backslash before it",
                        at);
            }
            if (text[at] == '\\' && at + 1 < end && text[at + 1] >= 0) {
                word.append(new String(plain.array(), 0, plain.size(), UTF_8));
                plain.truncate(0);
                word.appendCodePoint(escape());
            } else {
                at = copy(text[at] == '\\' && at + 1 < end ? at + 1 : at, plain);
            }
        }
        at += quoted ? 1 : 0;
        String rest = new String(plain.array(), 0, plain.size(), UTF_8);
        return word.isEmpty() ? rest : word.append(rest).toString();
    }

    private int escape() {
        if (continuesLine(at)) {
            at = afterContinuation(at);
            return ' ';
        }
        int letter = text[at + 1];
        at += 2;
        int named = "abfnrtv".indexOf(letter);
        if (letter >= '0' && letter <= '7') {
            at--;
            return number(8, 3, 0377, letter);
        }
        return switch (letter) {
            case 'x' -> number(16, 2, 0xff, letter);
            case 'u' -> number(16, 4, 0xffff, letter);
            case 'U' -> number(16, 8, Character.MAX_CODE_POINT, letter);
            default -> named >= 0 ? "\007\b\f\n\r\t\013".charAt(named) : letter;
        };
    }

    private int number(int radix, int mostDigits, int largest, int otherwise) {
        int value = 0;
        int start = at;
        for (; at < end && at - start < mostDigits; at++) {
            int digit = text[at] < 0 ? -1 : Character.digit(text[at], radix);
            if (digit < 0 || value * radix + digit > largest) {
                break;
            }
            value = value * radix + digit;
        }
        return at == start ? otherwise : value;
    }

    private boolean namesVariable(int from) {
        int next = from < end ? text[from] : ' ';
        return (next > 0 && Character.isLetterOrDigit(next))
                || next == '_'
                || next == '{'
                || next == '('
                || (next == ':' && from + 1 < end && text[from + 1] == ':');
    }

    private int copy(int from, ByteSink out) {
        boolean carriageReturn = !list && text[from] == '\r';
        out.put(carriageReturn ? '\n' : text[from]);
        return carriageReturn && from + 1 < end && text[from + 1] == '\n' ? from + 2 : from + 1;
    }

    private void skipBlanks() {
        while (at < end && (isBlank(text[at]) || (!list && continuesLine(at)))) {
            at = text[at] == '\\' ? afterContinuation(at) : at + 1;
        }
    }

    private boolean atWordEnd() {
        return at >= end || isBlank(text[at]) || endsCommand(text[at]) || (!list && continuesLine(at));
    }

    private boolean continuesLine(int from) {
        return text[from] == '\\' && from + 1 < end && isLineEnd(text[from + 1]);
    }

    private int afterEscapedByte(int from) {
        return Math.min(end, from + (from + 2 < end && text[from + 1] == '\r' && text[from + 2] == '\n' ? 3 : 2));
    }

    private int afterContinuation(int from) {
        int next = afterEscapedByte(from);
        while (next < end && (text[next] == ' ' || text[next] == '\t')) {
            next++;
        }
        return next;
    }

    private boolean isBlank(byte character) {
        return character == ' '
                || character == '\t'
                || character == '\f'
                || character == 0x0b
                || (list && isLineEnd(character));
    }

    private boolean endsCommand(byte character) {
        return !list && (isLineEnd(character) || character == ';');
    }

    private static boolean isLineEnd(byte character) {
        return character == '\n' || character == '\r';
    }
}
