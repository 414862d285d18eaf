package dev.foldlog.error;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** The system refused: a full disk, missing permissions, a failed fsync. */
public final class StoreIoException extends FoldlogException {
    private final boolean outcomeUnknown;

    /** A refusal that changed nothing. */
    public StoreIoException(String message) {
        this(message, null, false);
    }

    /** A failure of {@code action}, which is worded to follow "cannot", such as "read db.json". */
    public StoreIoException(String action, IOException cause) {
        this("cannot " + action + ": " + reason(cause), cause, false);
    }

    private StoreIoException(String message, @Nullable Throwable cause, boolean outcomeUnknown) {
        super("io", 1, message, cause);
        this.outcomeUnknown = outcomeUnknown;
    }

    /** Returns the error for a write that reached the log but could not be confirmed on disk. */
    public static StoreIoException unconfirmed(String reason, @Nullable Throwable cause) {
        return new StoreIoException(
                reason
                        + "; the write may or may not be stored, so read before you repeat it, or repeat it with the same id",
                cause,
                true);
    }

    /** Returns whether the write may have been stored. If not, it certainly was not. */
    public boolean outcomeUnknown() {
        return outcomeUnknown;
    }

    /** Puts a failure into words. The message of some of the JDK's exceptions is only a path. */
    private static String reason(IOException cause) {
        if (cause instanceof AccessDeniedException) {
            return "permission denied on " + cause.getMessage();
        }
        if (cause instanceof NoSuchFileException) {
            return "no such file or directory: " + cause.getMessage();
        }
        if (cause instanceof FileAlreadyExistsException) {
            return cause.getMessage() + " is in the way";
        }
        return String.valueOf(cause.getMessage());
    }
}
