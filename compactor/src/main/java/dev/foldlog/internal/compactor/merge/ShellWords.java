package dev.foldlog.internal.compactor.merge;

import java.util.regex.Pattern;

/** Spells users' text for a command that a message offers, so that pasting it into a POSIX shell runs nothing else. */
public final class ShellWords {
    private static final Pattern PLAIN = Pattern.compile("[\\w./:@%+,-]+");

    private ShellWords() {}

    public static String quote(String word) {
        return PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
