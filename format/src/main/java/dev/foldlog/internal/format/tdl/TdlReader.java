package dev.foldlog.internal.format.tdl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.SourceText;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Steps through the top-level commands of a TDL text.
 *
 * <p>Comments before the first command and after the last are allowed, because they can stay in place however the
 * commands change. Any other comment would be lost when the command beside it is rewritten, so it is refused unless the
 * caller allows dropping it.
 */
public final class TdlReader {
    /** Each level of bodies takes two levels of JSON, an array and an object, so only half as many fit. */
    private static final int DEEPEST_BODY = Limits.NESTING / 2 - 2;

    /** A command as JSON, with the offsets of its text. {@code hadComments} says that comments were dropped from it. */
    public record Command(String tag, Json record, int start, int end, boolean hadComments) {}

    private final TclScanner scanner;
    private final boolean dropComments;
    private boolean started;
    private boolean dropped;

    public TdlReader(String source, byte[] text, int from, boolean dropComments) {
        this.scanner = new TclScanner(source, text, from, text.length, false);
        this.dropComments = dropComments;
    }

    /** Refuses bytes that are not text. */
    public static void checkText(String source, byte[] text) {
        SourceText.refuseUtf16(source, text);
        for (int at = 0;
                at < text.length;
                at += text[at] < 0 ? SourceText.utf8Length(source, text, at, text.length) : 1) {
            if (text[at] == 0) {
                throw new InvalidInputException(
                        source + " is not text: it has a NUL byte at " + SourceText.place(text, at));
            }
        }
    }

    /** Returns a reader that goes on where a command ended, and drops comments. */
    public static TdlReader after(String source, byte[] text, int commandEnd) {
        TdlReader reader = new TdlReader(source, text, commandEnd, true);
        reader.started = true;
        return reader;
    }

    /** Steps over white space and comments, and returns where the next command starts, or -1 if none does. */
    public static int nextStart(byte[] text, int from) {
        TclScanner scanner = new TclScanner("", text, from, text.length, false);
        while (scanner.nextCommand()) {
            if (!scanner.atComment()) {
                return scanner.at;
            }
            scanner.skipComment();
        }
        return -1;
    }

    public @Nullable Command next() {
        dropped = false;
        int comment = -1;
        while (scanner.nextCommand()) {
            if (!scanner.atComment()) {
                if (started && comment >= 0) {
                    drop(scanner, comment);
                }
                started = true;
                return command(scanner, 0);
            }
            comment = comment < 0 ? scanner.at : comment;
            scanner.skipComment();
        }
        return null;
    }

    private Command command(TclScanner in, int depth) {
        List<TclScanner.Word> words = new ArrayList<>();
        for (TclScanner.Word word = in.word(); word != null; word = in.word()) {
            words.add(word);
            if (word.end() - words.get(0).start() > Limits.RECORD_BYTES) {
                throw new InvalidInputException(in.source + " has a command larger than the limit of 16 MiB at "
                        + SourceText.place(in.text, words.get(0).start()));
            }
        }
        TclScanner.Word last = words.get(words.size() - 1);
        String tag = in.value(words.get(0));
        Json record = depth == 0 ? Json.object() : Json.object().with(TdlRecord.TAG, tag);
        if (!TdlRecord.takesAttributes(tag)) {
            record.with(
                    TdlRecord.ARGUMENTS,
                    Json.array(words.subList(1, words.size()), word -> Json.string(in.value(word))));
        } else {
            for (int i = 1; i + 1 < words.size(); i += 2) {
                TdlRecord.addAttribute(record, in.value(words.get(i)), Json.string(in.value(words.get(i + 1))));
            }
            if (words.size() % 2 == 0) {
                record.with(TdlRecord.BODY, body(in, last, depth + 1));
            }
        }
        return new Command(tag, record, words.get(0).start(), last.end(), dropped);
    }

    private Json body(TclScanner outer, TclScanner.Word word, int depth) {
        if (depth > DEEPEST_BODY) {
            throw outer.error("bodies nest deeper than the limit of " + DEEPEST_BODY + " levels", word.start());
        }
        if (word.unescaped() == null) {
            return commands(new TclScanner(outer.source, outer.text, word.start() + 1, word.end() - 1, false), depth);
        }
        byte[] text = word.unescaped().getBytes(UTF_8);
        try {
            return commands(new TclScanner("that body", text, 0, text.length, false), depth);
        } catch (InvalidInputException e) {
            String where = outer.source + " has a body at " + SourceText.place(outer.text, word.start());
            throw new InvalidInputException(where + ", and " + e.getMessage(), e.getCause());
        }
    }

    private Json commands(TclScanner in, int depth) {
        Json commands = Json.array();
        while (in.nextCommand()) {
            if (in.atComment()) {
                drop(in, in.at);
                in.skipComment();
            } else {
                commands.elements().add(command(in, depth).record);
            }
        }
        return commands;
    }

    private void drop(TclScanner in, int offset) {
        if (!dropComments) {
            throw SourceText.droppable(in.source, "a comment", in.text, offset);
        }
        dropped = true;
    }
}
