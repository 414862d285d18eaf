package dev.foldlog.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.advice.Advice;
import dev.foldlog.internal.format.json.Json;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.function.DoubleConsumer;

/** The three standard streams. Data goes to the output, and everything else to the error stream. */
public final class Terminal {
    private final InputStream in;
    private final OutputStream out;
    private final PrintStream errors;
    private final String terminals;
    private final ProgressBar bar;

    /** {@code terminals} holds the digit of each descriptor that a person is at, such as {@code "012"}. */
    public Terminal(InputStream in, OutputStream out, OutputStream errors, String terminals) {
        this.in = in;
        this.out = new BufferedOutputStream(out, 64 << 10);
        this.errors = new PrintStream(errors, true, UTF_8);
        this.terminals = terminals;
        this.bar = new ProgressBar(this.errors);
    }

    /** Java cannot tell which single stream is a terminal, so the launcher says. */
    public static Terminal ofProcess() {
        return new Terminal(
                new FileInputStream(FileDescriptor.in),
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                System.getProperty("foldlog.terminals", ""));
    }

    public InputStream in() {
        return in;
    }

    public DoubleConsumer progress() {
        boolean personReadsErrors = terminals.contains("2");
        return personReadsErrors ? bar : share -> {};
    }

    /** Prints a line in an ANSI colour, unless a program reads it or {@code NO_COLOR} is set. */
    public void print(String line, int colour) {
        boolean coloured = personReads()
                && requireNonNullElse(System.getenv("NO_COLOR"), "").isEmpty();
        write((coloured ? "\033[" + colour + "m" + Visible.text(line) + "\033[0m" : Visible.text(line))
                .getBytes(UTF_8));
    }

    public OutputStream out() {
        bar.clear(personReads());
        return out;
    }

    public PrintStream errors() {
        return errors;
    }

    public boolean personTypes() {
        return terminals.contains("0");
    }

    public boolean personReads() {
        return terminals.contains("1");
    }

    /** Prints a line of text that may hold anything. */
    public void print(String line) {
        write(Visible.text(line).getBytes(UTF_8));
    }

    public void print(Json value) {
        printJson(value.toBytes());
    }

    /** Prints compact JSON: as it is for a program, and with an escape for each hidden character for a person. */
    public void printJson(byte[] json) {
        write(personReads() ? Visible.text(new String(json, UTF_8)).getBytes(UTF_8) : json);
    }

    /** Tells the user something that is not data. */
    public void say(String message) {
        bar.clear(false);
        errors.println("foldlog: " + Visible.text(message));
    }

    /** Asks the person at the terminal. Anything but a yes is a no. */
    public boolean agrees(String question) throws IOException {
        errors.print(Visible.text(question) + " [y/N] ");
        errors.flush();
        String answer = new BufferedReader(new InputStreamReader(in, UTF_8)).readLine();
        return answer != null && answer.strip().matches("(?i)y|yes");
    }

    /** Refuses to go on unless users said yes beforehand, or say it now at a terminal. */
    public void requireYes(boolean given, String deed) throws IOException {
        if (!given && !(personTypes() && agrees("This " + deed + ", for good. Go on?"))) {
            throw new InvalidInputException(
                    personTypes() ? "nothing was changed" : "this " + deed + ", for good; pass --yes if you mean it");
        }
    }

    public void warn(String message) {
        say("warning: " + Advice.forCommandLine(message));
    }

    public void flush() {
        bar.clear(false);
        try {
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void write(byte[] line) {
        if (personReads()) {
            bar.clear(true);
        }
        try {
            out.write(line);
            out.write('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
