package dev.foldlog.internal.compactor.audit;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.advice.Advice;
import dev.foldlog.internal.format.json.JsonText;
import java.util.Locale;

/**
 * A point of the hash chain, written {@code SEQ:HASH}. If it is kept where no writer can reach it, it later proves that
 * the history up to that seq is unchanged.
 */
public record Anchor(long seq, String text) {
    public static Anchor parse(String given) {
        String text = given.strip().toLowerCase(Locale.ROOT);
        if (!text.matches("[1-9][0-9]{0,17}:[0-9a-f]{64}")) {
            throw new InvalidInputException(
                    JsonText.quoted(given) + " is not an anchor; give SEQ:HASH, as " + Advice.ANCHOR);
        }
        return new Anchor(Long.parseLong(text.substring(0, text.indexOf(':'))), text);
    }
}
