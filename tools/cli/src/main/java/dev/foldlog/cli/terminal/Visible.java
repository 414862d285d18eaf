package dev.foldlog.cli.terminal;

import java.util.HexFormat;
import java.util.Locale;

/** Formats text, sizes and counts for people. Users' text is escaped, so that it cannot control the terminal. */
public final class Visible {
    private Visible() {}

    /** Spells control characters, and those that reorder or break a line, as JSON escapes. */
    public static String text(String text) {
        StringBuilder shown = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char character = text.charAt(i);
            boolean steers = Character.isISOControl(character)
                    || (character >= 0x2028 && character <= 0x202e)
                    || (character >= 0x2066 && character <= 0x2069);
            if (steers) {
                shown.append("\\u").append(HexFormat.of().toHexDigits(character));
            } else {
                shown.append(character);
            }
        }
        return shown.toString();
    }

    /** Returns a size such as {@code 1.5 MB}. */
    public static String bytes(long count) {
        int unit = count < 1000 ? 0 : (int) Math.min(4, Math.log10((double) count) / 3);
        return unit == 0
                ? count + " B"
                : String.format(Locale.ROOT, "%.1f %cB", count / Math.pow(1000, unit), "kMGT".charAt(unit - 1));
    }

    /** Returns "1 record" or "2 records". */
    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
