package dev.foldlog.error;

/** A condition did not hold. Nothing was written, except by a job under the lock, of which the rest was. */
public final class ConflictException extends FoldlogException {
    public ConflictException(String message) {
        super("conflict", 4, message, null);
    }
}
