package dev.foldlog.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.cli.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;

/** One run of the command line, in this JVM. */
record Run(int exit, String out, String err) {
    static Run of(Object... arguments) {
        return withInput("", arguments);
    }

    static Run withInput(String input, Object... arguments) {
        return on("", input, arguments);
    }

    static Run atTerminal(String input, Object... arguments) {
        return on("012", input, arguments);
    }

    /** Returns the output of a run that must succeed. */
    static String ok(Object... arguments) {
        Run run = of(arguments);
        assertThat(run.exit).as(run.err).isZero();
        return run.out;
    }

    private static Run on(String terminals, String input, Object... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exit = Main.run(
                new Terminal(new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, terminals),
                Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new));
        return new Run(exit, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** Checks that the run failed with one line that names the cause. */
    void failed(int expectedExit, String... causes) {
        assertThat(err).contains(causes).hasLineCount(1);
        assertThat(exit).as(err).isEqualTo(expectedExit);
    }
}
