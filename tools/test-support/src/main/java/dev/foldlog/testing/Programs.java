package dev.foldlog.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/**
 * Runs the external programs that some tests need. If a required program is missing the test is skipped, except in CI,
 * where it fails.
 */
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

    /** Returns what a program prints. It must exit with 0. */
    public static String output(Object... command) throws IOException {
        List<String> words = Arrays.stream(command).map(String::valueOf).toList();
        Process process = new ProcessBuilder(words).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new AssertionError(command[0] + " failed: " + output);
        }
        return output;
    }

    public static boolean succeeds(String... command) {
        ProcessBuilder silent =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(ProcessBuilder.Redirect.DISCARD);
        try {
            return silent.start().onExit().join().exitValue() == 0;
        } catch (IOException e) {
            return false;
        }
    }
}
