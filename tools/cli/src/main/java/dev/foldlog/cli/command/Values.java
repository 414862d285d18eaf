package dev.foldlog.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.format.json.JsonValidator;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads a VALUE argument. */
public final class Values {
    public static final String HELP = "JSON, @path, or - for standard input.";

    /** The most input to read. It exceeds the limit on a record, because the input's white space is not stored. */
    private static final int MOST_BYTES = (int) Math.max(
            Limits.RECORD_BYTES,
            Math.min(8L * Limits.RECORD_BYTES, Runtime.getRuntime().maxMemory() / 8));

    private Values() {}

    public static byte[] read(String argument, Terminal terminal) throws IOException {
        if (argument.equals("-")) {
            return read("standard input", terminal.in());
        }
        if (argument.startsWith("@")) {
            Path path = Path.of(argument.substring(1));
            try (InputStream in = Files.newInputStream(path)) {
                return read(path.toString(), in);
            } catch (NoSuchFileException e) {
                throw new InvalidInputException("there is no file " + path + " to read the value from", e);
            } catch (IOException e) {
                throw new StoreIoException("read " + path, e);
            }
        }
        try {
            return JsonValidator.record("the value", argument.getBytes(UTF_8));
        } catch (InvalidInputException e) {
            boolean bareWord = !argument.isEmpty() && Character.isLetter(argument.charAt(0));
            throw bareWord
                    ? new InvalidInputException(e.getMessage() + "; a string needs its own quotes, as in '\"text\"'", e)
                    : e;
        }
    }

    private static byte[] read(String source, InputStream in) throws IOException {
        // The stream is wrapped because FileInputStream's own bulk reads seek, which fails on a pipe.
        byte[] text = new BufferedInputStream(in).readNBytes(MOST_BYTES + 1);
        if (text.length > MOST_BYTES) {
            Limits.checkRecord(text.length);
        }
        return JsonValidator.record(source, text);
    }
}
