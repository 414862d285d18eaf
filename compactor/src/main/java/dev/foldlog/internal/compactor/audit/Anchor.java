package dev.foldlog.internal.compactor.audit;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.format.json.JsonText;
import java.util.Locale;

/** {@code SEQ:HASH}, which vouches for all history up to that seq if it was kept where no writer can reach it. */
public record Anchor(long seq, String text) {
    public static Anchor parse(String given) {
        String text = given.strip().toLowerCase(Locale.ROOT);
        if (!text.matches("[1-9][0-9]{0,17}:[0-9a-f]{64}")) {
            throw new InvalidInputException(
                    JsonText.quoted(given) + " is not an anchor; give SEQ:HASH, as `foldlog anchor` printed it");
        }
        return new Anchor(Long.parseLong(text.substring(0, text.indexOf(':'))), text);
    }
}
