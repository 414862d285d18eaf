package dev.foldlog.error;

import org.jspecify.annotations.Nullable;

/** The request or the file is malformed, or past a limit. Nothing was written. */
public final class InvalidInputException extends FoldlogException {
    public InvalidInputException(String message) {
        this(message, null);
    }

    public InvalidInputException(String message, @Nullable Throwable cause) {
        super("invalid", 2, message, cause);
    }
}
