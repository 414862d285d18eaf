package dev.foldlog.error;

/** A condition did not hold. Nothing was written. */
public final class ConflictException extends FoldlogException {
    public ConflictException(String message) {
        super("conflict", 4, message, null);
    }
}
