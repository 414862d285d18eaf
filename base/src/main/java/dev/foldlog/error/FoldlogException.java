package dev.foldlog.error;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.base.advice.Advice;
import org.jspecify.annotations.Nullable;

/** The parent of every error that foldlog reports. The message says what happened, where, and what to do. */
public abstract sealed class FoldlogException extends RuntimeException
        permits StoreIoException,
                InvalidInputException,
                NotFoundException,
                ConflictException,
                LockTimeoutException,
                DamagedException {
    private final String code;
    private final int exitCode;

    FoldlogException(String code, int exitCode, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
        this.exitCode = exitCode;
    }

    /** Returns the name that the request protocol gives this error, such as {@code not_found}. */
    public String code() {
        return code;
    }

    /** Returns the code with which the command line exits on this error. */
    public int exitCode() {
        return exitCode;
    }

    /** Returns the message as the command line words it, with flags in place of methods. */
    public String commandLineMessage() {
        return Advice.forCommandLine(getMessage());
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
