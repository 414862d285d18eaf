package dev.foldlog.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocaleTest {
    /** Runs the jar without the launcher, in a locale that is not installed. */
    private static final String BARE = """
        jar=$(dirname "$(command -v foldlog)")/tools/cli/target/foldlog-cli.jar
        bare() { LC_ALL=xx_XX.UTF-8 java -jar "$jar" "$@"; }
        """;

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"LANG=xx_XX.UTF-8", "LANG=C.UTF-8 LC_TIME=xx_XX.UTF-8"})
    void keysStayApartInALocaleThatIsNotInstalledAndCommandsStillGetThatLocale(String locale) throws Exception {
        Run run = Checkout.shell(directory, "unset LC_ALL LC_CTYPE; export " + locale + "\n" + """
            foldlog put é.json José 1 && foldlog put é.json Josè 2
            tr -d ' \\n' <é.json
            foldlog lock é.json -- sh -c 'echo "${LC_ALL-unset} ${FOLDLOG_CALLER_LC_ALL-unset}"'
            LC_ALL=POSIX foldlog lock é.json -- sh -c 'echo "$LC_ALL"'
            rm -r é*
            """);
        assertThat(run).isEqualTo(new Run(0, "{\"José\":1,\"Josè\":2}unset unset\nPOSIX\n", ""));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void anArgumentThatWasNotDecodedIsRefusedButARealReplacementCharacterIsNot() throws Exception {
        Checkout.shell(directory, BARE + "bare put db.json José 1").failed(2, "set LC_ALL");
        Checkout.shell(directory, "foldlog put db.json \"$(printf 'Jos\\351')\" 1")
                .failed(2, "is not UTF-8");
        assertThat(directory).isEmptyDirectory();
        assertThat(Checkout.shell(
                        directory, "foldlog put db.json Jos\uFFFD 1 --note '' && foldlog get db.json Jos\uFFFD"))
                .isEqualTo(new Run(0, "1\n", ""));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aWorkingDirectoryThatWasNotDecodedIsNotTakenForAnother() throws Exception {
        Run run = Checkout.shell(directory, BARE + """
            mkdir é '??' && cd é
            bare put db.json k 1 || echo $?
            cd .. && rmdir é '??'
            """);
        assertThat(run.out()).isEqualTo("2\n");
        assertThat(run.err()).contains("working directory").hasLineCount(1);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aWorkerNeverGetsAKeyWithQuestionMarksForItsLetters() throws Exception {
        Run run = Checkout.shell(directory, BARE + """
            foldlog enqueue db.json -c jobs --key José 1 >/dev/null
            bare work db.json -c jobs --drain -- sh -c 'echo "$FOLDLOG_KEY"'
            """);
        run.failed(2, "FOLDLOG_KEY");
        assertThat(run.out()).isEmpty();
    }
}
