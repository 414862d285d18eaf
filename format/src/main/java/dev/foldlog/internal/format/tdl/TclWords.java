package dev.foldlog.internal.format.tdl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.error.InvalidInputException;
import java.util.HexFormat;
import java.util.StringJoiner;

/** Spells words and lists so that Tcl reads them back unchanged, at any depth. */
final class TclWords {
    private static final String SPECIAL = " \\{}[]$\";#";

    private TclWords() {}

    static String spell(String value) {
        boolean bare = !value.isEmpty();
        boolean braces = true;
        int depth = 0;
        for (int i = 0; i < value.length(); i++) {
            char character = value.charAt(i);
            depth += character == '{' ? 1 : character == '}' ? -1 : 0;
            braces &= depth >= 0 && character != '\\' && !isHidden(value, i);
            bare &= braces && SPECIAL.indexOf(character) < 0;
        }
        if (bare || (braces && depth == 0)) {
            return bare ? value : "{" + value + "}";
        }
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; i < value.length(); i++) {
            char character = value.charAt(i);
            if (isHidden(value, i)) {
                escaped.append("\\u").append(HexFormat.of().toHexDigits(character));
            } else {
                escaped.append(SPECIAL.indexOf(character) >= 0 ? "\\" : "").append(character);
            }
        }
        return escaped.toString();
    }

    /** Returns one spelling for all lists with the same elements. Text that is no list stays as it is. */
    static String canonicalList(String list) {
        byte[] text = list.getBytes(UTF_8);
        TclScanner scanner = new TclScanner("the list", text, 0, text.length, true);
        StringJoiner elements = new StringJoiner(" ");
        try {
            for (TclScanner.Word word = scanner.word(); word != null; word = scanner.word()) {
                elements.add(spell(scanner.value(word)));
            }
            return elements.toString();
        } catch (InvalidInputException e) {
            return list;
        }
    }

    /**
     * Returns whether a character must be written as an escape: a control character, a byte order mark, or half of a
     * surrogate pair, which UTF-8 cannot carry.
     */
    private static boolean isHidden(String value, int index) {
        char character = value.charAt(index);
        if (Character.isSurrogate(character)) {
            int first = Character.isHighSurrogate(character) ? index : index - 1;
            return first < 0 || !Character.isSupplementaryCodePoint(value.codePointAt(first));
        }
        return Character.isISOControl(character) || character == 0xfeff;
    }
}
