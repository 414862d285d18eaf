package dev.foldlog.error;

/** There is no such store, record or point in history. */
public final class NotFoundException extends FoldlogException {
    public NotFoundException(String message) {
        super("not_found", 3, message, null);
    }
}
