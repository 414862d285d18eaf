package dev.foldlog.error;

/** A lock stayed taken for the whole timeout. The message quotes its holder. */
public final class LockTimeoutException extends FoldlogException {
    public LockTimeoutException(String message) {
        super("locked", 5, message, null);
    }
}
