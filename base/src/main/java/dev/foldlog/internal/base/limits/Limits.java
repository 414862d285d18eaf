package dev.foldlog.internal.base.limits;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.error.InvalidInputException;

/** The documented limits. Input that exceeds a limit is refused before anything is written. */
public final class Limits {
    public static final int KEY_BYTES = 4 << 10;
    public static final int RECORD_BYTES = 16 << 20;
    public static final int NESTING = 500;
    public static final int TRANSACTION_BYTES = 256 << 20;
    /** 2 GiB, less the few bytes that a Java array cannot hold. */
    public static final int FILE_BYTES = Integer.MAX_VALUE - 8;

    private Limits() {}

    /** Refuses a key, name or note that is too long, or that UTF-8 would silently alter. */
    public static String checkText(String what, String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i)) && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
                throw new InvalidInputException(what + " holds half of a surrogate pair, which is not valid Unicode");
            }
        }
        if (text.length() > KEY_BYTES / 3 && text.getBytes(UTF_8).length > KEY_BYTES) {
            throw new InvalidInputException(what + " is longer than the limit of 4 KiB");
        }
        return text;
    }

    public static void checkRecord(long bytes) {
        if (bytes > RECORD_BYTES) {
            throw new InvalidInputException(
                    "the value is larger than the limit of 16 MiB for a record; store its parts as records of a collection");
        }
    }

    public static void checkTransaction(long bytes) {
        if (bytes > TRANSACTION_BYTES) {
            throw new InvalidInputException("the transaction is larger than the limit of 256 MiB; write it in parts");
        }
    }
}
