package dev.foldlog.error;

import java.util.OptionalLong;

/**
 * A condition did not hold, and nothing was written. The exception is a job that changes the file under the job lock:
 * its changes that did not conflict are written.
 */
public final class ConflictException extends FoldlogException {
    private static final long NONE = -1;

    private final long expectedVersion;
    private final long actualVersion;

    /** Makes the error for a conflict that is not about one record's version. */
    public ConflictException(String message) {
        this(message, OptionalLong.empty(), NONE);
    }

    /** Makes the error for a record that is not at the version which a write requires. */
    public ConflictException(String message, OptionalLong expectedVersion, long actualVersion) {
        super("conflict", 4, message, null);
        this.expectedVersion = expectedVersion.orElse(NONE);
        this.actualVersion = actualVersion;
    }

    /**
     * Returns the version that the write required, if it named exactly one. It is 0 if the record had to be missing.
     */
    public OptionalLong expectedVersion() {
        return expectedVersion == NONE ? OptionalLong.empty() : OptionalLong.of(expectedVersion);
    }

    /** Returns the version that the record was at, if the conflict is about that. It is 0 if the record was missing. */
    public OptionalLong actualVersion() {
        return actualVersion == NONE ? OptionalLong.empty() : OptionalLong.of(actualVersion);
    }
}
