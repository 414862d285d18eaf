package dev.foldlog.cli.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.format.json.JsonText;
import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine;

/**
 * Guards the text that passes between Java and the system. Java decodes arguments and paths in the locale's encoding,
 * and puts U+FFFD for bytes that do not fit. Unchecked, two different keys or paths could become the same.
 */
public final class Decoding {
    private static final char REPLACEMENT = '\uFFFD';
    private static final String ENCODING = System.getProperty("sun.jnu.encoding", "UTF-8");

    private Decoding() {}

    /** Refuses this process's arguments if Java could not decode one. */
    public static void requireDecoded(String[] arguments) {
        for (int i = 0; i < arguments.length; i++) {
            if (arguments[i].indexOf(REPLACEMENT) >= 0 && !wasGivenSo(arguments[i], arguments.length - i)) {
                throw refusal("the argument " + JsonText.quoted(arguments[i]));
            }
        }
    }

    /**
     * Returns whether the user really passed the U+FFFD in an argument, as a key may hold one. Only the raw bytes of
     * the command line can tell, and only Linux shows them.
     */
    private static boolean wasGivenSo(String argument, int placeFromEnd) {
        try {
            // Each word ends in a zero byte, so the last piece is empty.
            String[] words =
                    Files.readString(Path.of("/proc/self/cmdline"), ISO_8859_1).split("\0", -1);
            int index = words.length - 1 - placeFromEnd;
            return index >= 0 && words[index].equals(new String(argument.getBytes(UTF_8), ISO_8859_1));
        } catch (IOException e) {
            return false;
        }
    }

    /** Returns whether Java misread the working directory's name, and so would look for relative paths in another. */
    public static boolean lostWorkingDirectory() {
        try {
            return System.getProperty("user.dir").indexOf(REPLACEMENT) >= 0
                    && !Files.isSameFile(Path.of("."), Path.of("/proc/self/cwd"));
        } catch (IOException e) {
            return true;
        }
    }

    public static InvalidInputException workingDirectoryRefusal() {
        return refusal("the name of the working directory");
    }

    /** Parses a path argument, and refuses a relative one. It is used when {@link #lostWorkingDirectory} is true. */
    public static Path absolutePath(String text) {
        Path path = Path.of(text);
        if (!path.isAbsolute()) {
            throw new CommandLine.TypeConversionException(
                    workingDirectoryRefusal().getMessage());
        }
        return path;
    }

    /** Refuses text that cannot be encoded for a child process, which would get question marks in its place. */
    public static void requireEncodable(String what, String text) {
        // Windows passes text as UTF-16. Java 17 encodes it in the default charset, and later ones in the locale's.
        Charset charset = Runtime.version().feature() < 18 ? Charset.defaultCharset() : Charset.forName(ENCODING);
        if (File.separatorChar == '/' && !charset.newEncoder().canEncode(text)) {
            throw refusal(what);
        }
    }

    private static InvalidInputException refusal(String what) {
        return new InvalidInputException(
                ENCODING.equals("UTF-8")
                        ? what + " is not UTF-8; convert it, with iconv for example"
                        : what + " does not fit the locale's encoding, " + ENCODING
                                + "; set LC_ALL to a UTF-8 locale that `locale -a` lists");
    }
}
