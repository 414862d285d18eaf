package dev.foldlog.error;

/** Acknowledged history is corrupt, missing or was tampered with. */
public final class DamagedException extends FoldlogException {
    public DamagedException(String message) {
        super("damaged", 6, message, null);
    }
}
