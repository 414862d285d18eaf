package dev.foldlog.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;

/** What some tests need beside a JDK. Without it they skip, except in CI, where they fail. */
public final class Programs {
    private Programs() {}

    public static void require(String program) {
        require(succeeds("sh", "-c", "command -v " + program), program + " is not installed");
    }

    static void require(boolean present, String otherwise) {
        if (!present && System.getenv("CI") != null) {
            throw new AssertionError(otherwise);
        }
        assumeTrue(present, otherwise);
    }

    /** Skips a test that needs a privilege, such as mounting, which not every CI machine grants either. */
    public static void requirePermitted(String... command) {
        assumeTrue(succeeds(command), String.join(" ", command) + " is not permitted here");
    }

    public static boolean succeeds(String... command) {
        try {
            return new ProcessBuilder(command)
                            .redirectErrorStream(true)
                            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                            .start()
                            .onExit()
                            .join()
                            .exitValue()
                    == 0;
        } catch (IOException e) {
            return false;
        }
    }
}
