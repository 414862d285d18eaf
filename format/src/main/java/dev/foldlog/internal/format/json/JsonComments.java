package dev.foldlog.internal.format.json;

import dev.foldlog.internal.base.bytes.ByteSink;

/** Takes the comments and trailing commas out of JSON, when users ask for that. */
public final class JsonComments {
    private JsonComments() {}

    /**
     * Removes comments and trailing commas. A line that held only a comment is removed whole. Any other fault is left
     * in the text, so that the validator can report it.
     */
    public static byte[] drop(byte[] text) {
        return without(text, false);
    }

    /** Like {@link #drop}, but leaves spaces, so that an error in the rest is found at its own line and column. */
    public static byte[] blank(byte[] text) {
        return without(text, true);
    }

    private static byte[] without(byte[] text, boolean keepPlaces) {
        ByteSink out = new ByteSink(text.length);
        int comma = -1;
        for (int at = 0; at < text.length; ) {
            int end = endOfComment(text, at);
            if (end > at && keepPlaces) {
                for (; at < end; at++) {
                    out.put(JsonText.isSpace(text[at]) ? text[at] : ' ');
                }
                continue;
            }
            if (end > at) {
                int size = out.size();
                while (size > 0 && (out.array()[size - 1] == ' ' || out.array()[size - 1] == '\t')) {
                    size--;
                }
                boolean lastOnLine = end == text.length || text[end] == '\n' || text[end] == '\r';
                if (lastOnLine && (size == 0 || out.array()[size - 1] == '\n')) {
                    end = Math.min(text.length, end + (end < text.length && text[end] == '\r' ? 2 : 1));
                }
                // In the middle of a line, a space keeps two tokens from becoming one.
                out.truncate(lastOnLine ? size : out.put(' ').size());
                at = end;
                continue;
            }
            if (comma >= 0 && (text[at] == '}' || text[at] == ']')) {
                if (keepPlaces) {
                    out.array()[comma] = ' ';
                } else {
                    System.arraycopy(out.array(), comma + 1, out.array(), comma, out.size() - comma - 1);
                    out.truncate(out.size() - 1);
                }
            }
            comma = text[at] == ',' ? out.size() : JsonText.isSpace(text[at]) ? comma : -1;
            end = at + 1;
            if (text[at] == '"') {
                while (end < text.length && text[end] != '"') {
                    end += text[end] == '\\' ? 2 : 1;
                }
                end = Math.min(text.length, end + 1);
            }
            out.put(text, at, end);
            at = end;
        }
        return out.finish();
    }

    private static int endOfComment(byte[] text, int from) {
        if (text[from] != '/' || from + 1 == text.length) {
            return from;
        }
        int at = from + 2;
        if (text[from + 1] == '/') {
            while (at < text.length && text[at] != '\n' && text[at] != '\r') {
                at++;
            }
            return at;
        }
        while (text[from + 1] == '*' && at + 1 < text.length) {
            if (text[at++] == '*' && text[at] == '/') {
                return at + 1;
            }
        }
        return from;
    }
}
