package dev.foldlog.cli.command;

import dev.foldlog.HeldLock;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.format.json.JsonText;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Starts the command that follows {@code --}. Its words are passed as they are, and no shell reads them. */
public final class UserCommand {
    private static final String CALLER_LOCALE = "FOLDLOG_CALLER_LC_ALL";

    private UserCommand() {}

    /** Returns a builder with the environment that foldlog itself was called in. */
    public static ProcessBuilder builder(List<String> words) {
        ProcessBuilder builder = new ProcessBuilder(words).inheritIO();
        String locale = builder.environment().remove(CALLER_LOCALE);
        if (locale != null) {
            builder.environment().compute("LC_ALL", (name, ours) -> locale.isEmpty() ? null : locale);
        }
        return builder;
    }

    /** Starts the command as part of the job that holds {@code lock}, unless that is null. */
    public static Process start(ProcessBuilder builder, @Nullable HeldLock lock) {
        for (String word : builder.command()) {
            Decoding.requireEncodable("the argument " + JsonText.quoted(word), word);
        }
        builder.environment().forEach((name, value) -> {
            // Only the variables that foldlog has set need checking. Java passes an inherited one on as its original
            // bytes.
            if (name.startsWith("FOLDLOG_") && !value.equals(System.getenv(name))) {
                Decoding.requireEncodable("the value of " + name, value);
            }
        });
        try {
            return lock == null ? builder.start() : lock.start(builder);
        } catch (IOException e) {
            throw new InvalidInputException(String.valueOf(e.getMessage()), e);
        }
    }
}
