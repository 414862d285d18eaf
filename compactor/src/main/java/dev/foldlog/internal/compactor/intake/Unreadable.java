package dev.foldlog.internal.compactor.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.compactor.merge.ShellWords;
import dev.foldlog.internal.compactor.publish.FileVersion;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.SourceText;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A save that cannot be taken in.
 *
 * @param problem names the file, and the line and column if there are any
 */
public record Unreadable(FileVersion version, Diagnosis diagnosis, String problem) implements Finding {
    /** What the save seems to be, with how long it must have been still before a publish may replace it. */
    public enum Diagnosis {
        /** Empty, cut short, NULs or {@code null}: what a crash or a failed program leaves. */
        DAMAGE(Duration.ofSeconds(1)),

        /** Someone's work, with a mistake such as a missing comma. */
        WORK(Duration.ofMinutes(10)),

        /** TDL that a program still has open. It may parse, and yet lack its end. */
        UNFINISHED(Duration.ofMinutes(10)),

        /**
         * A merge conflict that someone has to resolve, or a file too large for this process, which a process with more
         * heap may read.
         */
        PENDING(ChronoUnit.FOREVER.getDuration());

        private final Duration stillFor;

        Diagnosis(Duration stillFor) {
            this.stillFor = stillFor;
        }
    }

    private static final Pattern NOTHING = Pattern.compile("\\s*(null|undefined|\\[\\s*]|\\{\\s*})\\s*");

    /** Diagnoses a text that could not be read. */
    static Unreadable of(String source, FileVersion version, byte[] text, InvalidInputException refusal) {
        Unreadable conflicted = conflicted(source, version, text);
        boolean endsEarly = refusal.getCause() instanceof SourceText.EndsEarly && !endsAsWholeFilesDo(text);
        boolean damage = endsEarly
                || SourceText.isBlank(text)
                || (text.length < 64
                        && NOTHING.matcher(new String(text, UTF_8).replace("\uFEFF", ""))
                                .matches())
                || hasNuls(text);
        return conflicted != null
                ? conflicted
                : new Unreadable(version, damage ? Diagnosis.DAMAGE : Diagnosis.WORK, refusal.getMessage());
    }

    /** Returns null unless the text has git's conflict markers. */
    static @Nullable Unreadable conflicted(String source, FileVersion version, byte[] text) {
        byte[][] markers = {"<<<<<<< ".getBytes(UTF_8), ">>>>>>> ".getBytes(UTF_8)};
        for (int line = SourceText.afterByteOrderMark(text);
                line + 8 <= text.length;
                line = JsonText.endOfLine(text, line, text.length) + 1) {
            for (byte[] marker : markers) {
                if (text[line] == marker[0]
                        && Arrays.equals(text, line, line + marker.length, marker, 0, marker.length)) {
                    return new Unreadable(
                            version,
                            Diagnosis.PENDING,
                            source + " has conflict markers at " + SourceText.place(text, line));
                }
            }
        }
        return null;
    }

    /** Returns false while another program is still writing the save. */
    boolean isFinished() {
        return diagnosis != Diagnosis.UNFINISHED;
    }

    public boolean mayBeReplaced(long nowMillis) {
        return version.stamp().age(nowMillis).compareTo(diagnosis.stillFor) >= 0;
    }

    /** Says what is wrong, what follows from it, and what to do. */
    public String describe(Path file) {
        return problem + "; it is left in place, and writes go to the log alone until it is mended"
                + (diagnosis == Diagnosis.PENDING ? "" : " or has been still for 10 minutes")
                + " (`foldlog compact " + ShellWords.quote(file.toString()) + " --force` replaces it now)";
    }

    /**
     * Returns whether a text of several lines ends as a complete file does: with a lone closing bracket, or a whole TDL
     * command, that is not indented. If the parser still wanted more, a bracket is missing further up, so the text is
     * someone's work and was not cut short.
     */
    private static boolean endsAsWholeFilesDo(byte[] text) {
        int end = text.length;
        while (end > 0 && JsonText.isSpace(text[end - 1])) {
            end--;
        }
        int start = end;
        while (start > 0 && text[start - 1] != '\n') {
            start--;
        }
        boolean onlyCloses = end - start == 1 && (text[start] == '}' || text[start] == ']');
        return start > 0
                && (onlyCloses
                        || (text[text.length - 1] == '\n' && Character.isLetter(text[start]) && text[end - 1] != '{'));
    }

    /**
     * Returns whether a text has NULs, as a crash leaves them. Those of UTF-16 do not count, because some editors save
     * in that encoding.
     */
    private static boolean hasNuls(byte[] text) {
        for (byte character : text) {
            if (character == 0) {
                return !SourceText.isUtf16(text);
            }
        }
        return false;
    }
}
